from recommender.models.feedback import Feedback, TasteCorrection
from recommender.models.logs import DailyTotal, Event, Impression, Pool, WaitingLog
from recommender.models.versions import LiveAlgorithm, ModelVersion

__all__ = [
    "DailyTotal",
    "Event",
    "Feedback",
    "Impression",
    "LiveAlgorithm",
    "ModelVersion",
    "Pool",
    "TasteCorrection",
    "WaitingLog",
]
