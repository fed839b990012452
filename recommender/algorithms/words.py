"""What the words of titles and feature names say."""

import re
import zlib
from functools import lru_cache

WORD_COLUMNS = 2**16

_WORD = re.compile(r"[^\W\d_]{3,}")
_FILLER = frozenset(
    "and the with for from style easy quick simple best good great recipe homemade classic".split()  # noqa: SIM905
)
_PROMISE = re.compile(
    r"\b(easy|quick|simple|best|good|great|classic|homemade|perfect|favou?rite|delicious|ultimate)\b"
)
_BASICS = frozenset(
    "salt water ice pepper peppercorn oil spray flour sugar soda cornstarch cornflour seasoning".split()  # noqa: SIM905
)
_QUALIFIERS = frozenset(
    """and all purpose plain black white ground fresh freshly cracked coarse fine kosher sea table flake
    hot cold warm lukewarm boiling tap cube olive extra virgin light vegetable canola rapeseed sunflower
    neutral cooking nonstick wheat granulated caster baking bicarbonate taste""".split()  # noqa: SIM905
)
_CENTREPIECES = frozenset(
    """fish shellfish seafood crustacean mollusc beef veal pork lamb goat game poultry chicken turkey duck
    tofu tempeh pulses""".split()  # noqa: SIM905
)


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in _WORD.findall(text.lower()) if word not in _FILLER]


def title_columns(title: str) -> list[int]:
    """Words are hashed, so that a new title needs no vocabulary."""
    return sorted({_column(word) for word in _WORD.findall(title.lower()) if word not in _FILLER})


@lru_cache(maxsize=2**16)
def _column(word: str) -> int:
    return zlib.crc32(word.removesuffix("s").encode()) % WORD_COLUMNS


@lru_cache(maxsize=2**16)
def name_columns(feature: str) -> list[int]:
    """The words of an ingredient's name, without the remarks that follow a comma or a bracket."""
    return title_columns(re.split(r"[,(]", feature)[0])


@lru_cache(maxsize=2**16)
def tag_column(tag: str) -> int:
    """A tag counts whole, so that "italian" is the title's word and "low-fat" is not "fat"."""
    return _column(tag)


@lru_cache(maxsize=2**16)
def is_basic(feature: str) -> bool:
    """Salt, water, oil and the like, which say nothing of anyone's taste."""
    words = set(_words(feature))
    plain = bool(words & _BASICS) and words <= _BASICS | _QUALIFIERS
    return plain or feature in ("baking powder", "salt")


def promises(title: str) -> bool:
    """Whether a title calls its dish easy, or very good."""
    return bool(_PROMISE.search(title.lower()))


def is_centrepiece(feature: str) -> bool:
    """The kind of food that a dish is built around, and most often liked or disliked for."""
    return feature in _CENTREPIECES
