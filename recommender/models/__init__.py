from recommender.models.feedback import Feedback, TasteCorrection
from recommender.models.logs import Event, Impression
from recommender.models.versions import LiveAlgorithm, ModelVersion

__all__ = ["Event", "Feedback", "Impression", "LiveAlgorithm", "ModelVersion", "TasteCorrection"]
