"""A first-come, first-served line that all processes with one data folder share.

A place is a file, locked by whoever holds it. The system unlocks it however its process ends, and waiting
needs neither the database nor Redis.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

_LOOK_EVERY_SECONDS = 0.04
_LOOKS_BETWEEN_SWEEPS = 25


class Place(NamedTuple):
    number: int
    person: int

    @property
    def name(self) -> str:
        return f"{self.number}-{self.person}.place"


class LineFull(Exception):
    pass


class TooManyPlaces(Exception):
    pass


@dataclass(frozen=True)
class Line:
    folder: Path
    served_at_once: int
    most_waiting: int
    most_for_a_person: int

    @contextmanager
    def joined(self, person: int) -> Iterator[Place]:
        with self._door():
            places = self._sweep()
            if sum(place.person == person for place in places) >= self.most_for_a_person:
                raise TooManyPlaces
            own = Place(places[-1].number + 1 if places else 0, person)
            served = self.served([*places, own])
            if own not in served and len(places) - len(served) >= self.most_waiting:
                raise LineFull
            held = FileLock(self.folder / own.name)
            held.acquire()
        try:
            yield own
        finally:
            with self._door():
                held.release()
                (self.folder / own.name).unlink(missing_ok=True)

    def wait(self, own: Place) -> None:
        looks = 0
        while not self.is_served(own):
            time.sleep(_LOOK_EVERY_SECONDS)
            looks += 1
            if looks % _LOOKS_BETWEEN_SWEEPS == 0:
                self.places()

    def is_served(self, own: Place) -> bool:
        # Places that join later cannot matter, so this needs no lock.
        return own in self.served([*(place for place in self._listed() if place < own), own])

    def served(self, places: list[Place]) -> list[Place]:
        """The first few, but only one for a person. Once a place is among them, it stays so."""
        firsts: dict[int, Place] = {}
        for place in places:
            firsts.setdefault(place.person, place)
        return list(firsts.values())[: self.served_at_once]

    def ahead_of(self, person: int) -> int | None:
        """Of the person's latest place: 0 once it is served, and None if they are not in line."""
        places = self.places()
        own = [place for place in places if place.person == person]
        if not own:
            return None
        return 0 if own[-1] in self.served(places) else places.index(own[-1])

    def places(self) -> list[Place]:
        with self._door():
            return self._sweep()

    def _door(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "door.lock")

    def _listed(self) -> list[Place]:
        names = (name.removesuffix(".place") for name in os.listdir(self.folder) if name.endswith(".place"))
        return sorted(Place(*map(int, name.split("-"))) for name in names)

    def _sweep(self) -> list[Place]:
        """Drops the places of processes that have died, and gives the others."""
        held = []
        for place in self._listed():
            try:
                with FileLock(self.folder / place.name, blocking=False):
                    pass
            except Timeout:
                held.append(place)
            else:
                (self.folder / place.name).unlink(missing_ok=True)
        return held
