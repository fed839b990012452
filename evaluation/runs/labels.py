"""The words that pages use for protocols and settings."""

import json

from evaluation.offline.names import in_order, metric_label
from evaluation.offline.settings import APPLIES_TO, TOP_K_PROTOCOLS

PROTOCOL_LABELS = {
    "loo-rating": ("Leave one rating out", "Predict every rating from all the others, exactly."),
    "kfold": ("K-fold", "Predict ratings over seeded folds. The fair way to judge ordering."),
    "loo": ("Leave one out", "Find each liked recipe from the rest of a test user's history."),
    "lloo": ("Leave last one out", "Find each liked recipe from that user's earlier history only."),
    "replay": ("Replay", "Fit up to a date, then predict what followed, event by event."),
    "alone": ("Alone", "One person with no crowd: the first half of their history finds the second."),
    "split": ("Own test file", "Fit on the ratings, and test on the file that was uploaded with them."),
}
# A hidden field keeps its value when the protocol changes, so each option counts only where it applies.
OPTION_PROTOCOLS = {name: protocols for name, (_, protocols) in APPLIES_TO.items()} | {
    "folds": ("kfold",),
    "test_users": ("loo", "lloo"),
    **dict.fromkeys(("history", "meal", "reranker"), TOP_K_PROTOCOLS),
}

__all__ = ["OPTION_PROTOCOLS", "PROTOCOL_LABELS", "in_order", "metric_label", "setting_text"]


def setting_text(value: object) -> str:
    if isinstance(value, dict):
        return json.dumps(value, sort_keys=True)
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "–" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)
