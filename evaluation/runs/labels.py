"""The words that pages use for protocols and metrics."""

from evaluation.offline.names import in_order, metric_label

PROTOCOL_LABELS = {
    "loo-rating": ("Leave one rating out", "Predict every rating from all the others, exactly."),
    "kfold": ("K-fold", "Predict ratings over seeded folds. The fair way to judge ordering."),
    "loo": ("Leave one out", "Find each liked recipe from the rest of a test user's history."),
    "lloo": ("Leave last one out", "Find each liked recipe from that user's earlier history only."),
    "replay": ("Replay", "Fit up to a date, then predict what followed, event by event."),
}

__all__ = ["PROTOCOL_LABELS", "in_order", "metric_label", "setting_text"]


def setting_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "–" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)
