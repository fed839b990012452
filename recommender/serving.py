"""Live recommendations: the trained model, plus the person's history as it is now.

Masks and positions are those of the catalogue in the `History`.
"""

import logging
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from recommender import logbook, pools
from recommender.algorithms import registry
from recommender.algorithms.data import Floats, Indexes, Mask
from recommender.algorithms.interleaving import team_draft
from recommender.algorithms.live import Pick, describe, list_seed
from recommender.algorithms.pipeline import Pipeline
from recommender.algorithms.rerankers import Request
from recommender.algorithms.samplers import Top
from recommender.algorithms.stage import name_in
from recommender.experiment_hook import Assignment
from recommender.history import History
from recommender.live_algorithm import MAX_SPEC_LENGTH, assignment_for, live_spec
from recommender.loaded import UNTRAINED, model_for
from recommender.tokens import ServedList

logger = logging.getLogger(__name__)

Nudge = Callable[[Indexes], Floats]
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Recommendation:
    position: int
    item_id: int
    reason: str
    source: str  # the algorithm or fallback that placed it
    token: str
    probability: float = 1.0  # that it got this place
    team: int | None = None  # in an interleaved list: 0 for the assignment's spec, 1 for its rival


@dataclass(frozen=True)
class _Ranking:
    """One pipeline's list, as positions in the catalogue."""

    version: int
    picks: list[Pick]
    reasons: dict[int, str]
    scorer: str | None  # the source of what is no fallback; None where the model asked for did not serve
    pool: dict[str, object] | None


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
    """The best `k` of `allowed`. The arguments are those of a `Request`.

    `context` names the place of the list. It also seeds any chance.
    """
    if assignment.spec is None:
        return []
    last = np.zeros_like(allowed) if last is None else last
    request = Request(allowed, k, last, nudge, list_seed(history.user_id, context), preferred)
    specs = [assignment.spec, *filter(None, [assignment.rival])]
    # A draft would make the samplers' probabilities untrue.
    rankings = [_rank_or_fall_back(spec, history, request, may_sample=len(specs) == 1) for spec in specs]
    first, picks = rankings[0], rankings[0].picks
    if assignment.rival:
        picks = team_draft(picks, rankings[1].picks, k, request.seed)
    if first.pool:
        logbook.log_pool(first.pool)
    served = ServedList(
        id=uuid.uuid4().hex,
        user_id=history.user_id,
        context=context,
        items=[int(history.catalogue.ids[pick.item]) for pick in picks],
        algorithm=" vs ".join(specs)[:MAX_SPEC_LENGTH],
        fallback=any(pick.source != rankings[pick.team or 0].scorer for pick in picks),
        model_version=first.version,
        arm=assignment.arm,
        sources=[pick.source for pick in picks],
        teams=[pick.team or 0 for pick in picks] if assignment.rival else None,
        probabilities=[pick.probability for pick in picks] if first.pool else None,
        pool_id=str(first.pool["id"]) if first.pool else None,
    )
    return [
        Recommendation(
            pick.item,
            item_id,
            rankings[pick.team or 0].reasons[pick.item],
            pick.source,
            token,
            pick.probability,
            pick.team,
        )
        for pick, item_id, token in zip(picks, served.items, served.tokens(), strict=True)
    ]


def shortlist(
    history: History,
    assignment: Assignment,
    allowed: Mask,
    k: int,
    *,
    context: str,
    nudge: Nudge | None = None,
) -> list[tuple[int, str]]:
    """Positions and reasons, for a list beside the panel: it has no tokens, so it is in no click rate.

    It is not sampled, since nothing would be learnt from that.
    """
    if assignment.spec is None or not allowed.any():
        return []
    k = min(k, assignment.length or k)
    request = Request(allowed, k, np.zeros_like(allowed), nudge, list_seed(history.user_id, context))
    ranking = _rank_or_fall_back(_beside_the_panel(assignment), history, request, may_sample=False)
    return [(pick.item, ranking.reasons[pick.item] if assignment.reasons else "") for pick in ranking.picks]


def _beside_the_panel(assignment: Assignment) -> str:
    # Neither side of an interleaving may choose what the person goes on to eat.
    return (None if assignment.rival else assignment.spec) or live_spec()


def liking(history: History, spec: str | None = None) -> Floats:
    """From 0 to 1, for every item of the catalogue. By default, through the stages of the person's panel."""
    if spec is None:
        spec = _beside_the_panel(assignment_for(history.user_id))

    def of(spec: str) -> Floats:
        with model_for(spec, history.catalogue, history.user_id) as loaded:
            pipeline = Pipeline.after(loaded.model.algorithm, spec)
            return loaded.model.liking(history.profile(loaded), pipeline)[loaded.alignment.rows]

    return _or_by_default(of, spec)


def predicted_stars(history: History, spec: str, positions: Indexes | Sequence[int]) -> Floats:
    """What the person would give these items; NaN where the scorer cannot say."""
    try:
        with model_for(spec, history.catalogue, history.user_id) as loaded:
            return loaded.model.stars(history.profile(loaded))[loaded.alignment.rows[list(positions)]]
    except Exception:  # a researcher's own algorithm may raise anything
        logger.exception("%s failed, so no stars are shown.", spec)
        return np.full(len(positions), np.nan)


def taste(history: History) -> list[tuple[str, float]]:
    """The ingredients that the person seems to like (up to 1) or dislike (down to -1)."""
    with model_for(live_spec(), history.catalogue, history.user_id) as loaded:
        names = loaded.alignment.items.feature_names
        return [
            (names[feature], float(strength))
            for feature, strength in loaded.model.taste(history.profile(loaded))
        ]


def _or_by_default(answer: Callable[[str], Answer], spec: str) -> Answer:
    try:
        return answer(spec)
    except Exception:  # a researcher's own algorithm may raise anything
        if spec == registry.DEFAULT:
            raise
        logger.exception("%s failed, so %s serves in its place.", spec, registry.DEFAULT)
        return answer(registry.DEFAULT)


def _rank_or_fall_back(spec: str, history: History, request: Request, may_sample: bool) -> _Ranking:
    def by(serving: str) -> _Ranking:
        ranking = _rank(serving, history, request, may_sample)
        return ranking if serving == spec else replace(ranking, scorer=None)

    return _or_by_default(by, spec)


def _rank(spec: str, history: History, request: Request, may_sample: bool) -> _Ranking:
    with model_for(spec, history.catalogue, history.user_id) as loaded:
        alignment, pipeline = loaded.alignment, Pipeline.after(loaded.model.algorithm, spec)
        if not may_sample:
            pipeline = replace(pipeline, sampler=Top())
        noted = pools.NotedNudge(request.nudge, len(history.catalogue)) if pipeline.samples else None
        nudge = noted or request.nudge
        in_model = replace(
            request,
            allowed=alignment.to_model(request.allowed),
            last=alignment.to_model(request.last),
            nudge=None if nudge is None else lambda rows: nudge(alignment.positions[rows]),
            preferred=[alignment.to_model(group) for group in request.preferred],
        )
        draw = loaded.model.answer(history.profile(loaded), in_model, pipeline)
    picks = [replace(pick, item=int(alignment.positions[pick.item])) for pick in draw.picks]
    pool = None
    if noted and picks:
        drawn = replace(draw, pool=alignment.positions[list(draw.pool)].tolist())
        pool = pools.fields_of(history.user_id, drawn, request, noted, history.catalogue.ids)
    return _Ranking(
        loaded.version,
        picks,
        {pick.item: describe(pick.reason, alignment.items) for pick in picks},
        None if loaded.version == UNTRAINED else name_in(pipeline.scorer),
        pool,
    )
