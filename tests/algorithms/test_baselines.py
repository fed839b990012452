"""`tfidf`, `item_knn` and `als`: against other libraries, and at their edges."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from support.reference import profile_of, random_dataset

from recommender.algorithms import als, item_knn, item_links
from recommender.algorithms.data import Dataset, Interactions, Items, Profile
from recommender.algorithms.registry import create

DATA = random_dataset(2, users=60, items=30)
PERSON = profile_of(DATA, 7)
DISHES = {
    "Lemon Chicken": ["chicken breast", "lemon", "olive oil"],
    "Chicken curry (2 ways)": ["chicken thigh", "curry paste", "rice"],
    "Crème brûlée": ["cream", "egg yolk", "sugar"],
    "Egg-fried rice": ["egg", "rice", "sesame oil"],
    "A lemon tart": ["egg", "lemon", "sugar"],
    "": [],
}


def peer(module):
    return pytest.importorskip(module, reason=f"{module} is in the peers dependency group")


def catalogue(dishes):
    names = list(dict.fromkeys(name for held in dishes.values() for name in held))
    held = np.array([[name in held for name in names] for held in dishes.values()], float)
    return Items(np.arange(len(dishes)), sparse.csr_array(held), names, list(dishes))


def tfidf(dishes, spec="tfidf"):
    return create(spec).fit(replace(DATA, items=catalogue(dishes)))


def rated(values):
    return Profile(np.array(list(values)), np.array(list(values.values()), float))


def likes():
    rows, liked = DATA.interactions, np.zeros((60, 30), np.float32)
    liked[rows.users, rows.items] = rows.values >= 3
    return sparse.csr_matrix(liked)


def links_of(spec):
    model = create(spec).fit(DATA)
    return np.nan_to_num([model.score(rated({item: 5})) for item in range(30)])


def test_tfidf_agrees_with_scikit_learn():
    vectoriser = peer("sklearn.feature_extraction.text").TfidfVectorizer(
        binary=True, token_pattern=r"[^\W\d_]{2,}"
    )
    vectors = vectoriser.fit_transform(" ".join([title, *held]) for title, held in DISHES.items()).toarray()
    theirs = peer("sklearn.metrics.pairwise").cosine_similarity(vectors, [vectors[0] + vectors[3]])[:, 0]
    assert_allclose(tfidf(DISHES).score(rated({0: 5, 2: 3.5, 3: 4})), theirs, atol=1e-12)


def test_tfidf_can_keep_an_ingredients_name_whole():
    oils = rated({0: 5})
    assert tfidf(DISHES).score(oils)[3] > 0
    assert tfidf(DISHES, "tfidf:ingredients=names").score(oils)[3] == 0


@pytest.mark.parametrize("spec", ["tfidf", "tfidf:ingredients=names"])
def test_tfidf_follows_a_changed_catalogue_as_if_fitted_on_it(spec):
    changed = {title.replace("tart", "curry pie"): held for title, held in DISHES.items()}
    changed["Sesame pie"] = ["tahini", "egg"]
    model, profile = tfidf(DISHES, spec), rated({1: 5, 6: 4})
    model.set_items(catalogue(changed))
    assert_allclose(model.score(profile), tfidf(changed, spec).score(profile))
    assert (model.strongest_link(profile, 0), model.strongest_link(profile, 6)) == (1, 6)


@pytest.mark.parametrize("spec", ["tfidf", "item_knn", "als"])
def test_dislikes_alone_give_no_prediction(spec):
    assert np.isnan(create(spec).fit(DATA).score(rated({3: 1, 4: 2}))).all()


@pytest.mark.parametrize("block", [50, item_knn.BLOCK])
@pytest.mark.filterwarnings("ignore:Method expects CSR")
def test_item_knn_agrees_with_implicit(monkeypatch, block):
    monkeypatch.setattr(item_knn, "BLOCK", block)
    model = peer("implicit.nearest_neighbours").CosineRecommender(K=6)  # it counts an item as its own nearest
    model.fit(likes().astype(float), show_progress=False)
    theirs = model.similarity.toarray() * (1 - np.eye(30))
    # Sorted, since each settles a tie for the last place in its own way.
    assert_allclose(np.sort(links_of("item_knn:neighbours=5,shrinkage=0")), np.sort(theirs), atol=1e-6)


def test_item_knn_adds_up_shrunk_cosines():
    liked = likes().toarray()
    shared = liked.T @ liked
    cosines = shared / (np.sqrt(np.outer(shared.diagonal(), shared.diagonal())) + 7) * (1 - np.eye(30))
    assert_allclose(create("item_knn:shrinkage=7").fit(DATA).score(PERSON), liked[7] @ cosines, rtol=1e-5)


def test_the_rarer_items_of_a_large_catalogue_share_their_links(monkeypatch):
    monkeypatch.setattr(item_knn, "HEAD", 10)
    monkeypatch.setattr(item_links, "TAIL_LINKS", 20 * 12)
    assert sorted(np.count_nonzero(links_of("item_knn:neighbours=20"), axis=1)) == [12] * 20 + [20] * 10


@pytest.mark.parametrize("block", [50, als.BLOCK])
@pytest.mark.filterwarnings("ignore:OpenBLAS is configured")
def test_als_agrees_with_implicit_from_the_same_start(monkeypatch, block):
    monkeypatch.setattr(als, "BLOCK", block)
    model = peer("implicit.cpu.als").AlternatingLeastSquares(
        factors=6, regularization=2, alpha=4, iterations=5, num_threads=1
    )  # its alpha is the whole confidence
    model.user_factors = np.zeros((60, 6), np.float32)
    model.item_factors = als.starting_factors(30, 6, seed=0)
    model.fit(likes(), show_progress=False)
    theirs = model.item_factors @ model.recalculate_user(0, likes()[7])
    ours = create("als:factors=6,regularisation=2,alpha=3,iterations=5").fit(DATA).score(PERSON)
    assert_allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("spec", ["item_knn", "als"])
@pytest.mark.parametrize("people", [6, 600])
def test_the_defaults_tell_two_tastes_apart_on_a_site_of_any_size(spec, people):
    users, items = np.nonzero(np.arange(people)[:, None] % 2 == np.arange(12) % 2)
    site = Dataset(np.arange(people), DATA.items, Interactions(users, items, np.full(len(users), 5.0)))
    model = create(spec).fit(site)
    for liked in (0, 1):
        scores = model.score(rated({liked: 5}))
        assert np.isnan(scores[12:]).all()
        scores = np.nan_to_num(scores)
        assert scores[liked + 2 : 12 : 2].min() > scores[1 - liked : 12 : 2].max() + 0.01
