"""Derive mealplanner/foods/data/words/ordinary.txt.gz from Princeton's WordNet 3.0.

    python scripts/build_ordinary_words.py /usr/share/wordnet    # Debian's wordnet-base

It lists English words that have no sense to do with food, so that a remark can use them. The output is the
same, byte for byte, on every run.
"""

import argparse
import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "mealplanner/foods/data/words/ordinary.txt.gz"
# WordNet's numbers for its files of senses.
PERTAINING, ANIMAL, FOOD, PLANT, SUBSTANCE = "01", "05", "13", "20", "27"
# Short words are too often the abbreviation of a food, or one in another language.
WORD = re.compile(r"[a-z]{4,14}")
COOKERY = re.compile(r"\b(?:cook|sauce|food|meat|fish|milk|cheese|egg|nut|wheat|flour|wine|alcohol|flavor)")
DERIVING = re.compile(r"(?:i?e[dn]|ing|i?er|iest|e?y|ish|like|ous|ic|al)$")

Senses = dict[str, list[tuple[str, str]]]  # the file and definition of each, commonest first


def entries(path: Path) -> Iterator[str]:
    return (line for line in path.read_text("latin-1").splitlines() if not line.startswith(" "))


def senses_of(folder: Path, part: str) -> Senses:
    """Senses in which a word is a proper name are left out."""
    synsets = {}
    for line in entries(folder / f"data.{part}"):
        facts, _, gloss = line.partition("|")
        offset, file, _, count, *rest = facts.split()
        words = {word.partition("(")[0] for word in rest[: 2 * int(count, 16) : 2]}
        synsets[offset] = (file, gloss.partition('"')[0], words)
    senses = defaultdict(list)
    for line in entries(folder / f"index.{part}"):
        word, _, count, *rest = line.split()
        for file, gloss, words in (synsets[offset] for offset in rest[-int(count) :]):
            if word in words or file == FOOD:
                senses[word].append((file, gloss))
    return senses


def edible(nouns: Senses) -> set[str]:
    return {
        word
        for word, senses in nouns.items()
        if senses[0][0] in (ANIMAL, PLANT, SUBSTANCE) or any(file == FOOD for file, _ in senses)
    }


def inflected(word: str, endings: tuple[str, ...]) -> set[str]:
    """Irregular forms and doubled consonants are in WordNet's lists of exceptions."""
    return {(word[:-1] if word.endswith("e") else word) + ending for ending in endings}


def exceptions(folder: Path, part: str, bases: set[str]) -> set[str]:
    rows = map(str.split, entries(folder / f"{part}.exc"))
    return {form for form, *of in rows if bases.issuperset(of)}


def sections(folder: Path) -> dict[str, set[str]]:
    nouns, verbs, adjectives, adverbs = (senses_of(folder, part) for part in ("noun", "verb", "adj", "adv"))
    foods = edible(nouns)

    def is_harmless(word: str) -> bool:
        """Not "oaten" or "yolky" either."""
        stem = DERIVING.sub("", word)
        stems = {stem, stem + "e", stem + "y", stem[:-1]} if stem != word else {word}
        return word not in foods and stems.isdisjoint(foods)

    qualities = {
        word
        for word, senses in adjectives.items()
        if not any(file == PERTAINING or COOKERY.search(gloss) for file, gloss in senses)
        and not word.endswith(("ed", "ing", "en"))
        and word not in nouns
    }
    actions = verbs.keys() - foods
    found = {
        "quality": qualities.union(
            *(inflected(word, ("er", "est")) for word in qualities if len(word) <= 6),
            exceptions(folder, "adj", qualities),
            (word for word in adverbs if word.endswith("ly") and word not in nouns),
        ),
        "ordinary": actions.union(
            *(inflected(word, ("ed", "ing")) for word in actions),
            *(inflected(word, ("er", "est")) for word in adjectives if len(word) <= 6),
            exceptions(folder, "verb", actions),
            exceptions(folder, "adj", set(adjectives)),
            nouns,
            adjectives,
            adverbs,
        ),
    }
    found["ordinary"] -= found["quality"]
    return {name: {w for w in words if WORD.fullmatch(w) and is_harmless(w)} for name, words in found.items()}


def licence(folder: Path) -> list[str]:
    """WordNet asks that its notice goes with every copy."""
    lines = (folder / "index.adv").read_text("latin-1").splitlines()
    return [re.sub(r"^ +\d+", "#", line).rstrip() for line in lines if line.startswith(" ")]


def main() -> None:
    parser = argparse.ArgumentParser(description="Derive the list of ordinary words from WordNet 3.0.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    lines = licence(folder)
    for name, words in sections(folder).items():
        lines += [f"[{name}]", *sorted(words)]
        print(f"{len(words):,} {name} words")
    TARGET.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
