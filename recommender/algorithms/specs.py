"""A pipeline as text: `scorer+reranker+sampler`, each stage as `name` or `name:key=value,key=value`."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from recommender.algorithms import rerankers
from recommender.algorithms.rerankers import Reranker
from recommender.algorithms.samplers import SAMPLERS, Sampler
from recommender.algorithms.stage import ListStage, name_in, parameters_in

Made = TypeVar("Made", bound=ListStage)


def split(spec: str) -> list[str]:
    """The scorer, then the later stages. A + before no stage's name is part of a value, as in 1e+3."""
    parts, names = spec.split("+"), {*rerankers.available(), *SAMPLERS}
    found = parts[:1]
    for part in parts[1:]:
        if name_in(part) in names:
            found.append(part)
        else:
            found[-1] += f"+{part}"
    return [part.strip() for part in found] if len(found) > 1 else found


def scorer_of(spec: str) -> str:
    """The part that is trained. Pipelines with the same scorer share one model."""
    return split(spec)[0]


def stages(parts: Iterable[str]) -> tuple[Reranker | None, Sampler | None]:
    """The reranker and the sampler that these parts of a spec name."""
    reranker, sampler, known = None, None, rerankers.available()
    for part in parts:
        name = name_in(part)
        if name in known and not (reranker or sampler):
            reranker = _made(known[name], part)
        elif name in SAMPLERS and not sampler:
            sampler = _made(SAMPLERS[name], part)
        elif name in known or name in SAMPLERS:
            raise ValueError(f"{name} is out of place. Name a scorer, then one reranker, then one sampler.")
        else:
            raise unknown_stage(name.partition("+")[2] or name)
    return reranker, sampler


def unknown_stage(name: str) -> ValueError:
    return ValueError(
        f"Unknown stage {name.strip()!r}. After a + comes a reranker ({', '.join(rerankers.available())}) "
        f"or a sampler ({', '.join(SAMPLERS)})."
    )


@lru_cache(maxsize=256)
def _made(cls: type[Made], text: str) -> Made:
    return cls(**parameters_in(text))
