"""Colours as "#rrggbb"."""

from collections.abc import Iterable

CRUST = "#dfa558"


def mixed(weighted: Iterable[tuple[str, float]]) -> str:
    parts = [(bytes.fromhex(colour[1:]), weight) for colour, weight in weighted]
    total = sum(weight for _, weight in parts)
    channels = (round(sum(rgb[channel] * weight for rgb, weight in parts) / total) for channel in range(3))
    return "#" + bytes(channels).hex()


def darker(colour: str, share: float = 0.24) -> str:
    return mixed([(colour, 1 - share), ("#3a2008", share)])


def lighter(colour: str, share: float = 0.4) -> str:
    return mixed([(colour, 1 - share), ("#fffdf5", share)])
