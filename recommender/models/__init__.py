from recommender.models.feedback import Feedback, TasteCorrection
from recommender.models.logs import DailyTotal, Event, Impression, Pool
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
]
