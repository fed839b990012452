import numpy as np
import pytest
from support.reference import profile_of, random_dataset

from recommender.algorithms import registry
from recommender.algorithms.base import Algorithm


class Constant(Algorithm):
    name = "constant"

    def fit(self, dataset):
        self.size = len(dataset.items)
        return self

    def score(self, profile):
        return np.full(self.size, 3.0)


def test_parameters_are_typed():
    parameters = registry.create(" CF: neighbourhood = per_item, neighbours=7,").parameters
    assert (parameters.neighbourhood, parameters.neighbours) == ("per_item", 7)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("svd", "Unknown algorithm 'svd'. Choose from .*cb"),
        ("", "Unknown algorithm"),
        ("cf:k=3", "no parameter 'k'. It takes neighbours, neighbourhood"),
        ("cb:k=3", "It takes none"),
        ("cf:neighbours", "key=value"),
        ("cf:neighbours=0", "at least 1"),
        ("cf:neighbours=1e30", "at most"),
        ("cf:neighbours=2.5", "a whole number"),
        ("cf:neighbours=nan", "a whole number"),
        ("cf:neighbours=1,neighbours=2", "twice"),
        ("cf:neighbourhood=near", "fixed or per_item"),
        ("random:seed=1", "seed"),
    ],
)
def test_a_bad_spec_names_its_fault(spec, message):
    with pytest.raises(ValueError, match=message):
        registry.create(spec)


def test_a_class_with_only_fit_and_score_plugs_in(monkeypatch):
    monkeypatch.setattr(registry, "_classes", registry.available())
    registry.register(Constant)
    dataset = random_dataset(0)
    assert (registry.create("constant").fit(dataset).predict(profile_of(dataset, 0)) == 3).all()


def test_a_built_in_name_cannot_be_taken():
    with pytest.raises(ValueError, match="built-in"):
        registry.register(type("Mine", (Constant,), {"name": "cb"}))
