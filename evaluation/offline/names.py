"""What the metrics are called in words, and which way is better."""

import re
from collections.abc import Iterable

# In the order in which tables list them.
_METRICS = {
    "mae": ("MAE", "lower"),
    "nmae": ("NMAE", "lower"),
    "mse": ("MSE", "lower"),
    "rmse": ("RMSE", "lower"),
    "accuracy": ("Accuracy", "higher"),
    "auc": ("AUC", "higher"),
    "recall": ("Recall", "higher"),
    "recall_stratified": ("Stratified recall", "higher"),
    "precision": ("Precision", "higher"),
    "f1": ("F1", "higher"),
    "f_gamma": ("F-γ", "higher"),
    "ndcg": ("nDCG", "higher"),
    "mrr": ("MRR", "higher"),
    "spearman": ("Spearman's ρ", "higher"),
    "coverage": ("Coverage", "higher"),
    "ordering_coverage": ("Lists ordered", "higher"),
    "item_coverage": ("Item coverage", "higher"),
    "user_coverage": ("User coverage", "higher"),
    "catalogue_coverage": ("Catalogue coverage", "higher"),
    "gini": ("Gini", "neither"),
    "long_tail": ("Long-tail share", "neither"),
    "novelty": ("Novelty", "neither"),
    "diversity": ("Diversity", "neither"),
    "calibration_error": ("Calibration error", "lower"),
    "healthiness": ("Healthiness", "higher"),
    "healthiness_known": ("Healthiness known", "neither"),
    "diet_breaks": ("Off-diet share", "lower"),
    "diet_breaks_serving": ("Off-diet whole servings", "lower"),
    "diet_unknown": ("Off-diet as unknown", "lower"),
}
# The columns of a report's rows are taken too.
BUILT_IN = frozenset({*_METRICS, "algorithm", "user_id", "targets", "seconds"})
_NAME = re.compile(r"(\w+?)(_user_normalised|_pooled)?(@\d+)?")
_AVERAGING = {"_user_normalised": ", per user", "_pooled": ", pooled", None: ""}


def family(metric: str) -> str:
    """`recall` for `recall_user_normalised@10`, and for a cell such as `recall@10[profile=1..2]`."""
    found = _NAME.fullmatch(metric.partition("[")[0])
    return found[1] if found else metric


def better(metric: str) -> str:
    """Which values of a built-in metric are better: higher, lower or neither."""
    return _METRICS.get(family(metric), ("", "higher"))[1]


def metric_label(metric: str) -> str:
    found = _NAME.fullmatch(metric)
    if not found:
        return metric
    words = _METRICS[found[1]][0] if found[1] in _METRICS else found[1]
    return f"{words}{found[3] or ''}{_AVERAGING[found[2]]}"


def in_order(metrics: Iterable[str]) -> list[str]:
    """The named metrics, without the cells of the grids. PostgreSQL does not keep the order of JSON keys."""
    families = {name: place for place, name in enumerate(_METRICS)}
    places = {
        found[0]: (
            families.get(found[1], len(families)),
            found[1],
            bool(found[2]),
            int((found[3] or "@0")[1:]),
        )
        for found in map(_NAME.fullmatch, metrics)
        if found
    }
    return sorted(places, key=places.__getitem__)
