"""Reads the line reader's words and rules from data/words/."""

import gzip
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

WORDS = Path(__file__).parents[1] / "data" / "words"


@cache
def rules(name: str) -> dict[str, Any]:
    return tomllib.loads((WORDS / f"{name}.toml").read_text("utf-8"))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def name_set(names: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, names.split(","))))


def by_spelling(table: dict[str, str]) -> dict[str, str]:
    """A table of words and their spellings, turned round."""
    return {spelling: word for word, spellings in table.items() for spelling in spellings.split()}


def grammar(section: str) -> dict[str, frozenset[str]]:
    """A section of grammar.toml. Entries are separated by commas or, where there are none, by spaces."""
    return {
        name: (name_set if "," in text else word_set)(text)
        for name, text in rules("grammar")[section].items()
    }


def pattern(name: str) -> re.Pattern[str]:
    """One of grammar.toml's regular expressions, whose line ends are only for reading."""
    return re.compile("".join(rules("grammar")["patterns"][name].splitlines()), re.IGNORECASE)


def sections(text: str) -> Iterator[tuple[list[str], str]]:
    """Each line of a word list, with the words of the [heading] above it."""
    heading: list[str] = []
    for line in text.splitlines():
        if line.startswith("["):
            heading = line.strip("[] ").split()
        elif line and not line.startswith("#"):
            yield heading, line


@cache
def ordinary_words() -> dict[str, str]:
    """English words with no sense of food, each a "quality" or just "ordinary". Few lines need them."""
    text = gzip.decompress((WORDS / "ordinary.txt.gz").read_bytes()).decode()
    return {word: heading[0] for heading, word in sections(text)}
