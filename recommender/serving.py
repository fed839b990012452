"""Live recommendations: the trained model, plus the person's history as it is now.

Masks and positions are those of the catalogue in the `History`.
"""

import logging
import uuid
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from recommender.algorithms import registry
from recommender.algorithms.data import Floats, Indexes, Mask
from recommender.algorithms.live import describe
from recommender.experiment_hook import Assignment
from recommender.history import History
from recommender.live_algorithm import live_spec
from recommender.loaded import UNTRAINED, model_for
from recommender.tokens import ServedList

logger = logging.getLogger(__name__)

Nudge = Callable[[Indexes], Floats]


@dataclass(frozen=True)
class Recommendation:
    position: int
    item_id: int
    reason: str
    source: str  # the algorithm or fallback that placed it
    token: str


@dataclass(frozen=True)
class _Ranking:
    version: int
    picks: list[tuple[int, str, str]]  # position, reason, source


def recommend(
    history: History,
    assignment: Assignment,
    allowed: Mask,
    k: int,
    *,
    context: str,
    last: Mask | None = None,
    nudge: Nudge | None = None,
    preferred: Sequence[Mask] = (),
) -> list[Recommendation]:
    """The best `k` of `allowed`, those in `last` after all others. `nudge` moves a shortlist by -1 to 1.

    The algorithm's best of each of the `preferred` groups gets a place near the top.
    `context` names the place of the list. It also seeds any chance, so a list holds still while its day does.
    """
    if assignment.spec is None:
        return []
    seed = zlib.crc32(f"{history.user_id} {context}".encode())
    try:
        ranking = _rank(assignment.spec, history, allowed, k, last, nudge, seed, preferred)
    except Exception:  # a researcher's own algorithm may raise anything
        if assignment.spec == registry.DEFAULT:
            raise
        logger.exception("%s failed, so %s serves in its place.", assignment.spec, registry.DEFAULT)
        ranking = _rank(registry.DEFAULT, history, allowed, k, last, nudge, seed, preferred)
    name = assignment.spec.partition(":")[0].strip().lower()
    served = ServedList(
        id=uuid.uuid4().hex,
        user_id=history.user_id,
        context=context,
        items=[int(history.catalogue.ids[position]) for position, _, _ in ranking.picks],
        algorithm=assignment.spec,
        fallback=ranking.version == UNTRAINED or any(source != name for _, _, source in ranking.picks),
        model_version=ranking.version,
        arm=assignment.arm,
    )
    return [
        Recommendation(position, item_id, reason, source, token)
        for (position, reason, source), item_id, token in zip(
            ranking.picks, served.items, served.tokens(), strict=True
        )
    ]


def liking(history: History, spec: str | None = None) -> Floats:
    """From 0 to 1, for every item of the catalogue."""
    with model_for(spec or live_spec(), history.catalogue, history.user_id) as loaded:
        return loaded.model.liking(history.profile(loaded))[loaded.alignment.rows]


def taste(history: History) -> list[tuple[str, float]]:
    """The ingredients that the person seems to like (up to 1) or dislike (down to -1)."""
    with model_for(live_spec(), history.catalogue, history.user_id) as loaded:
        names = loaded.alignment.items.feature_names
        return [
            (names[feature], float(strength))
            for feature, strength in loaded.model.taste(history.profile(loaded))
        ]


def _rank(
    spec: str,
    history: History,
    allowed: Mask,
    k: int,
    last: Mask | None,
    nudge: Nudge | None,
    seed: int,
    preferred: Sequence[Mask],
) -> _Ranking:
    with model_for(spec, history.catalogue, history.user_id) as loaded:
        alignment = loaded.alignment
        picks = loaded.model.rank(
            history.profile(loaded),
            alignment.to_model(allowed),
            k,
            last=None if last is None else alignment.to_model(last),
            nudge=None if nudge is None else lambda rows: nudge(alignment.positions[rows]),
            seed=seed,
            preferred=[alignment.to_model(group) for group in preferred],
        )
        return _Ranking(
            loaded.version,
            [
                (int(alignment.positions[pick.item]), describe(pick.reason, alignment.items), pick.source)
                for pick in picks
            ],
        )
