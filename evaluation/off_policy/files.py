"""An outside log and a target policy, from two tables."""

import os
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from evaluation.off_policy.report import counted, percent, report
from evaluation.off_policy.sample import Sample
from evaluation.online.logs import Floats, Ints, Numbering
from mealplanner.tabular import Column, Source, Table, clean_id, open_table
from mealplanner.tabular.errors import quoted
from mealplanner.tabular.numbers import MISSING

File = Source | str | os.PathLike[str]

_ITEM = Column("item_id", ("recipe_id", "item", "action"))
_POSITION = Column("position", ("rank", "slot"))
_LOG = (
    _ITEM,
    _POSITION,
    Column("click", ("clicked", "reward")),
    Column("propensity", ("propensity_score", "pscore", "probability")),
    Column("user_id", ("user",), required=False),
)
_TARGET = (_ITEM, _POSITION, Column("probability", ("prob", "propensity")))
_CLICK_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
LAST_POSITION = 10_000
_LEAST_PROPENSITY = 1e-12
_ROUNDING = 0.01  # how far a position's probabilities may miss 1, having been written with few digits


@dataclass(frozen=True, eq=False)
class _Log:
    name: str
    users: Ints | None
    items: Ints
    positions: Ints
    clicks: Floats
    propensities: Floats  # NaN where none was logged


def report_on_files(log: File, target: File) -> dict[str, Any]:
    """What `off_policy --log --target --json` prints. Raises `TableError`."""
    ids, log_table, target_table = Numbering(), open_table(log, _LOG), open_table(target, _TARGET)
    wanted = _read_target(target_table, ids)
    logged = _read_log(log_table, ids)
    known = np.flatnonzero(~np.isnan(logged.propensities))
    if not len(known):
        raise log_table.error("no row has a propensity, and an estimate cannot be made without them.")
    items, positions = np.array(list(wanted)).T
    _check_first_positions(logged, target_table, positions)
    shape = (int(max(positions.max(), logged.positions.max())) + 1, len(ids))
    probabilities = np.array(list(wanted.values()))
    shown = np.isin(positions * len(ids) + items, (logged.positions * len(ids) + logged.items)[known])
    # In one order whatever the file's, so that the folds and the resamples are the same.
    by_name = _ranks(ids)[logged.items]
    keys = (logged.clicks, logged.propensities, logged.positions, by_name)
    rows = known[np.lexsort([key[known] for key in keys])]
    policy = sparse.csr_array((probabilities, (positions, items)), shape)
    sample = Sample(
        None if logged.users is None else logged.users[rows],
        logged.items[rows],
        logged.positions[rows],
        logged.clicks[rows],
        logged.propensities[rows],
        chances=policy[logged.positions[rows], logged.items[rows]],
        slots=logged.positions[rows],
        target=policy,
        unsupported=float(probabilities[~shown].sum() / probabilities.sum()),
    )
    without = len(logged.items) - len(known)
    return report(sample, {"no_probability": without}, list(_warnings(sample, without)))


def _read_target(table: Table, ids: Numbering) -> dict[tuple[int, int], float]:
    read_position, read_probability = _position_reader(table), _share_reader(table, "probability")
    wanted, lines, totals = {}, dict[tuple[int, int], int](), dict[int, float]()
    for line, (item, position_text, probability_text) in table:
        position, probability = read_position(position_text, line), read_probability(probability_text, line)
        pair = (ids[_id(table, "item_id", item, line)], position)
        if lines.setdefault(pair, line) != line:
            raise table.error(
                f"item {quoted(item)} at position {position} is on line {lines[pair]} too.", line
            )
        if probability is None:
            raise table.error("probability is empty. Write 0, or leave the row out.", line)
        wanted[pair] = probability
        totals[position] = totals.get(position, 0.0) + probability
    if not any(wanted.values()):
        raise table.error("no row has a probability above 0.")
    for position, total in sorted(totals.items()):
        if total > 1 + _ROUNDING:
            raise table.error(
                f"the probabilities at position {position} add up to {total:.4g}, which is over 1."
            )
    return wanted


def _read_log(table: Table, ids: Numbering) -> _Log:
    read_position, read_propensity = _position_reader(table), _share_reader(table, "propensity")
    read_click, people, has_users = table.number_reader("click"), Numbering(), table.has("user_id")
    whole, fractional, nameless = array("q"), array("d"), 0
    for line, (item, position, click_text, propensity_text, user) in table:
        click = _CLICK_WORDS[word] if (word := click_text.lower()) in _CLICK_WORDS else read_click(word, line)
        if click is None or click not in (0, 1):
            raise table.error(f"click must be 0 or 1, not {quoted(click_text) if word else 'empty'}.", line)
        propensity = read_propensity(propensity_text, line)
        if propensity is not None and propensity < _LEAST_PROPENSITY:
            raise table.error(
                f"propensity is {propensity:g}, but an item that was shown had a chance. "
                "Write it with more digits, or leave it empty if it was not logged.",
                line,
            )
        if not has_users or user.lower() in MISSING:
            person, nameless = -1, nameless or line
        else:
            person = people[clean_id(user)]
        whole.extend((person, ids[_id(table, "item_id", item, line)], read_position(position, line)))
        fractional.extend((click, np.nan if propensity is None else propensity))
    if not whole:
        raise table.error("there are no rows under the header.")
    if people and nameless:
        raise table.error("user_id is empty. Give it in every row, or in none.", nameless)
    users, items, positions = np.array(whole).reshape(-1, 3).T
    clicks, propensities = np.array(fractional).reshape(-1, 2).T
    return _Log(table.name, _ranks(people)[users] if people else None, items, positions, clicks, propensities)


def _ranks(numbers: Numbering) -> Ints:
    """For each number, its name's place in order."""
    return np.argsort([numbers[name] for name in sorted(numbers)])


def _id(table: Table, column: str, text: str, line: int) -> str:
    if not text:
        raise table.error(f"{column} is empty.", line)
    return clean_id(text)


def _position_reader(table: Table) -> Callable[[str, int], int]:
    read_number = table.number_reader("position")

    def read(text: str, line: int) -> int:
        number = read_number(text, line)
        if number is None or not number.is_integer() or not 0 <= number <= LAST_POSITION:
            found = quoted(text) if text else "empty"
            raise table.error(
                f"position must be a whole number from 0 to {LAST_POSITION:,}, not {found}.", line
            )
        return int(number)

    return read


def _share_reader(table: Table, column: str) -> Callable[[str, int], float | None]:
    read_number = table.number_reader(column)

    def read(text: str, line: int) -> float | None:
        number = read_number(text.removesuffix("%").rstrip(), line)
        if number is not None and text.endswith("%"):
            number /= 100
        if number is not None and not 0 <= number <= 1 + 1e-9:
            raise table.error(f"{column} must be from 0 to 1, not {quoted(text)}.", line)
        return number

    return read


def _check_first_positions(logged: _Log, target: Table, positions: Ints) -> None:
    theirs, ours = int(logged.positions.min()), int(positions.min())
    if (theirs == 0) != (ours == 0):
        advice = " If they are, give position 0 a row here, with probability 0." if ours else ""
        raise target.error(
            f"positions start at {ours} here, but at {theirs} in {logged.name}. "
            f"They must be counted the same way in both.{advice}"
        )


def _warnings(sample: Sample, without_probability: int) -> Iterator[str]:
    if without_probability:
        yield f"Left out, for want of a logged probability: {counted(without_probability, 'row')}."
    totals = sample.target.sum(axis=1)
    short = [
        position for position in np.unique(sample.positions).tolist() if totals[position] < 1 - _ROUNDING
    ]
    if short:
        named = ", ".join(map(str, short[:10])) + ", …" * (len(short) > 10)
        yield (
            f"The target's probabilities add up to less than 1 at position {named}, so it leaves "
            f"{percent(1 - sample.filled)} of the logged places empty. IPS and DR count those as not "
            "clicked; SNIPS is over the filled ones."
        )
    if not np.isin(sample.target.indices, sample.items).any():
        yield "The two files have no item_id in common. Check that they name items in the same way."
