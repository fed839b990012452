"""A list is a pipeline: candidates, a scorer, a reranker and a sampler."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import Self

import numpy as np

from recommender.algorithms import registry, specs
from recommender.algorithms.base import Algorithm
from recommender.algorithms.lineup import Pick
from recommender.algorithms.opinion import Opinion
from recommender.algorithms.rerankers import Request, Reranker
from recommender.algorithms.samplers import Draw, Sampler, Top

_TOP = Top()


@dataclass(frozen=True)
class Pipeline:
    """The scorer is only named here: a `LiveModel` holds it once it is fitted."""

    scorer: str
    reranker: Reranker
    sampler: Sampler
    names_reranker: bool  # False where the reranker is the scorer's default

    @classmethod
    def parse(cls, spec: str) -> Self:
        """Raises a ValueError that names what is wrong with `spec`."""
        return cls.after(registry.create(spec), spec)

    @classmethod
    def after(cls, algorithm: Algorithm, spec: str) -> Self:
        """The stages that `spec` names after a scorer that is already made, and may not be registered."""
        scorer, *later = specs.split(spec)
        named, sampler = specs.stages(later)
        reranker = named or specs.stages([algorithm.default_reranker])[0]
        assert reranker is not None
        return cls(scorer, reranker, sampler or _TOP, named is not None)

    @property
    def samples(self) -> bool:
        return self.sampler.name != _TOP.name

    def __str__(self) -> str:
        reranker = [self.reranker.spec] if self.names_reranker else []
        sampler = [self.sampler.spec] if self.samples else []
        return "+".join([self.scorer, *reranker, *sampler])

    def with_reranker(self, spec: str) -> str:
        reranker, _ = specs.stages([spec])
        if reranker is None:
            raise ValueError(f"{spec} is not a reranker.")
        return str(replace(self, reranker=reranker, names_reranker=True))

    def with_sampler(self, spec: str) -> str:
        _, sampler = specs.stages([spec])
        if sampler is None:
            raise ValueError(f"{spec} is not a sampler.")
        return str(replace(self, sampler=sampler))

    def run(self, opinion: Opinion, request: Request) -> Draw:
        ordered = self._order(opinion, request)
        return self.sampler.draw(ordered, partial(self._pool, opinion, request, ordered), request.seed)

    def _order(self, opinion: Opinion, request: Request) -> list[Pick]:
        """A researcher's own reranker is not trusted with anyone's diet."""
        picks = self.reranker.order(opinion, request)[: request.k]
        items = np.array([pick.item for pick in picks], np.int64)
        if (items < 0).any() or not request.allowed[items].all() or len(set(items.tolist())) < len(items):
            raise ValueError(f"{self.reranker.name} picked an item twice, or one that is not allowed.")
        return picks

    def _pool(self, opinion: Opinion, request: Request, ordered: list[Pick], size: int) -> list[Pick]:
        """The list, then the best of the rest. What was put last, or is disliked, never moves up."""
        welcome = request.allowed & ~request.last & ~self.reranker.unwanted(opinion)
        pool = list(takewhile(lambda pick: welcome[pick.item], ordered))
        if size <= len(pool) or len(pool) < request.k:
            return pool[:size]
        welcome[[pick.item for pick in pool]] = False
        return pool + self._order(
            opinion, replace(request, allowed=welcome, k=size - len(pool), preferred=())
        )
