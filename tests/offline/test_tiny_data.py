"""Whatever the data, a run gives a report or a reason."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.ratings import log_of, suited

from evaluation.offline import EvaluationError, evaluate
from evaluation.offline.settings import PROTOCOLS

ROWS = st.builds(
    "{} {} {} {}".format,
    st.integers(1, 3),
    st.sampled_from("abcd"),
    st.sampled_from([0.5, 3, 4, 5]),
    st.integers(0, 3),
)
ALGORITHMS = ["cb", "cf", "cf:neighbourhood=per_item", "hybrid_recipe", "hybrid_ingr", "trending"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("protocol", PROTOCOLS)
@settings(max_examples=12)
@given(rows=st.lists(ROWS, min_size=1, max_size=14))
def test_shares_stay_between_zero_and_one(protocol, rows):
    data = log_of(*rows, ingredients={"a": ["rice"], "b": ["rice", "peas"], "c": ["peas", "egg"]})
    with contextlib.suppress(EvaluationError):
        report = evaluate(
            suited(data, protocol), ALGORITHMS, protocol, skip_unrunnable=True, resamples=100, k=1000
        ).to_dict()
        json.dumps(report, allow_nan=False)
        for name, value in (pair for result in report["results"] for pair in result["metrics"].items()):
            if value is not None and name.startswith(
                ("recall", "precision", "f1", "ndcg", "mrr", "cover", "div")
            ):
                assert -1e-9 <= value <= 1 + 1e-9
