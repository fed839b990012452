"""What models share in one process, and arrays between processes."""

import gc
import io
import weakref

import numpy as np
import pytest
from support.clock import real_time
from support.kitchen import make_recipe
from support.people import make_user

from mealplanner.recipes.catalogue import current_catalogue
from recommender import feedback, shared_arrays, training
from recommender.algorithms.live import LiveModel
from recommender.history import History
from recommender.loaded import LoadedModel, model_for
from recommender.model_files import read_model
from recommender.models import Feedback, ModelVersion

ARMS = ["blend", "blend:without=taste", "blend:without=popularity"]
FOODS = ["rice", "salmon", "lentils", "chicken", "potato", "tofu"]


@pytest.fixture
def recipes(owner, stranger, monkeypatch):
    made = [make_recipe(f"{food} stew", [f"100 g {food}", f"50 g {FOODS[0]}"]) for food in FOODS]
    for person, liked in ((owner, made[1:3]), (stranger, made[2:5])):
        for recipe in liked:
            feedback.rate(person.pk, recipe.pk, 5)
    monkeypatch.setattr(training, "specs_in_use", lambda: ARMS)
    return made


@pytest.fixture
def mapping(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(shared_arrays, "SMALLEST_BYTES", 16)
    return tmp_path / "run" / "arrays"


def held(spec):
    with model_for(spec, current_catalogue().items) as loaded:
        return loaded


def signals_of(spec):
    return held(spec).model.algorithm._signals


def scores(loaded, user):
    catalogue = current_catalogue()
    profile = History.load(user.pk, catalogue.items, catalogue.public).profile(loaded)
    return loaded.model._opinion(profile).scores


def test_arms_hold_their_data_once_and_score_as_they_would_alone(recipes, owner):
    versions = training.retrain()
    held(ARMS[0])
    feedback.rate(make_user("newcomer").pk, recipes[5].pk, 5)
    make_recipe("Salmon pie", ["100 g salmon"])
    held(ARMS[0])  # The others join a model that has moved on since its training.
    together = [scores(held(spec), owner) for spec in ARMS]
    assert len({id(signals_of(spec)) for spec in ARMS}) == 1
    assert len({each.tobytes() for each in together}) == len(ARMS)
    for version, shared in zip(versions, together, strict=True):
        alone = LoadedModel(version.spec, version.pk, current_catalogue().items)
        alone.observe_news()
        assert np.array_equal(scores(alone, owner), shared)


def test_an_arm_that_is_not_asked_keeps_nothing_old_alive(recipes, stranger):
    training.retrain()
    first = [weakref.ref(signals_of(spec)) for spec in ARMS]
    feedback.rate(stranger.pk, recipes[0].pk, 4)
    second = weakref.ref(signals_of(ARMS[1]))
    training.retrain()
    held(ARMS[2])
    gc.collect()
    assert [each() for each in (*first, second)] == [None] * 4


def test_arms_that_were_trained_on_other_data_share_nothing(recipes, stranger, monkeypatch):
    training.retrain()
    feedback.rate(stranger.pk, recipes[2].pk, 1)
    monkeypatch.setattr(training, "_is_stale", lambda spec, stamp: spec == ARMS[1])
    training.retrain(only_if_stale=True)
    assert signals_of(ARMS[0]) is signals_of(ARMS[2]) is not signals_of(ARMS[1])


def test_retraining_forgets_news_that_was_deleted(recipes, stranger):
    training.retrain()
    before = [held(spec).model.popularity().sum() for spec in ARMS]
    feedback.rate(stranger.pk, recipes[0].pk, 5)
    assert held(ARMS[0]).model.popularity().sum() == before[0] + 1
    Feedback.objects.filter(item_id=recipes[0].pk).delete()
    training.retrain()
    assert [held(spec).model.popularity().sum() for spec in ARMS] == before


def test_arms_are_published_together_even_if_the_training_is_cancelled(recipes):
    ready, seen = ModelVersion.objects.filter(status="ready"), []

    def progress(done, *_):
        seen.append(ready.count())
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.retrain(progress=progress)
    assert (seen, ready.count()) == ([0, 0, 0], 2)


def test_a_mapped_model_outlives_its_files(recipes, mapping, monkeypatch):
    version = training.retrain()[0]
    with version.file.open("rb") as file:
        stored = np.load(io.BytesIO(file.read()))["state.crowd.pairs"]
    mine, theirs = (read_model(version).state["crowd.pairs"] for _ in range(2))
    assert mine.base.filename == theirs.base.filename
    assert mine.base.filename.parent == mapping
    theirs[:] = 0
    with version.file.open("wb") as file:
        file.write(b"restored")
    version.file.delete()
    monkeypatch.setattr(shared_arrays, "KEPT_SECONDS", -60)
    with real_time():
        shared_arrays.remove_old_copies()
    assert list(mapping.iterdir()) == []
    assert np.array_equal(mine, stored)


def test_a_damaged_copy_is_written_again(mapping):
    array = np.arange(12.0).reshape(3, 4)
    shared_arrays.shared(array)
    (copy,) = mapping.iterdir()
    copy.write_bytes(bytes(array.nbytes))
    assert np.array_equal(shared_arrays.shared(array), array)


def test_without_room_for_a_copy_the_array_stays_in_memory(mapping, caplog):
    mapping.parent.write_text("not a folder")
    array = np.arange(12.0)
    assert shared_arrays.shared(array) is array
    assert "not shared" in caplog.text


def test_a_model_file_with_a_pickle_is_refused(recipes, mapping, monkeypatch):
    state = LiveModel.state
    monkeypatch.setattr(LiveModel, "state", lambda self: state(self) | {"code": np.array([print] * 9)})
    savez = np.savez
    monkeypatch.setattr(np, "savez", lambda file, allow_pickle, **arrays: savez(file, **arrays))
    with pytest.raises(ValueError, match="allow_pickle"):
        read_model(training.retrain()[0])
