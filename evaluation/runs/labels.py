"""The words that pages use for protocols and metrics."""

import re

PROTOCOL_LABELS = {
    "loo-rating": ("Leave one rating out", "Predict every rating from all the others, exactly."),
    "kfold": ("K-fold", "Predict ratings over seeded folds. The fair way to judge ordering."),
    "loo": ("Leave one out", "Find each liked recipe from the rest of a test user's history."),
    "lloo": ("Leave last one out", "Find each liked recipe from that user's earlier history only."),
    "replay": ("Replay", "Fit up to a date, then predict what followed, event by event."),
}

# In the order in which tables list them.
_METRICS = {
    "mae": "MAE",
    "nmae": "NMAE",
    "mse": "MSE",
    "rmse": "RMSE",
    "accuracy": "Accuracy",
    "recall": "Recall",
    "recall_stratified": "Stratified recall",
    "precision": "Precision",
    "f1": "F1",
    "f_gamma": "F-γ",
    "ndcg": "nDCG",
    "mrr": "MRR",
    "spearman": "Spearman's ρ",
    "coverage": "Coverage",
    "item_coverage": "Item coverage",
    "user_coverage": "User coverage",
    "catalogue_coverage": "Catalogue coverage",
    "novelty": "Novelty",
    "diversity": "Diversity",
}
_NAME = re.compile(r"(\w+?)(_user_normalised)?(@\d+)?")


def metric_label(metric: str) -> str:
    found = _NAME.fullmatch(metric)
    if not found:
        return metric
    return f"{_METRICS.get(found[1], found[1])}{found[3] or ''}{', per user' if found[2] else ''}"


def setting_text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "–" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)


def in_order(metrics: list[str]) -> list[str]:
    """The named metrics, without the cells of the grids. PostgreSQL does not keep the order of JSON keys."""
    families = {name: place for place, name in enumerate(_METRICS)}
    places = {
        found[0]: (families.get(found[1], len(families)), bool(found[2]), int((found[3] or "@0")[1:]))
        for found in map(_NAME.fullmatch, metrics)
        if found
    }
    return sorted(places, key=places.__getitem__)
