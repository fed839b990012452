"""Offline evaluation of recommenders. It needs no Django settings: see docs/offline-evaluation.md."""

from evaluation.offline.data import Data
from evaluation.offline.engine import evaluate
from evaluation.offline.errors import EvaluationError
from evaluation.offline.loading import load
from evaluation.offline.models import sweep
from evaluation.offline.own_metrics import RankedList, register_metric
from evaluation.offline.report import Report, Result
from evaluation.offline.significance import Comparison
from evaluation.offline.simulation import simulate
from recommender.algorithms.base import Algorithm

__all__ = [
    "Algorithm",
    "Comparison",
    "Data",
    "EvaluationError",
    "RankedList",
    "Report",
    "Result",
    "evaluate",
    "load",
    "register_metric",
    "simulate",
    "sweep",
]
