"""Bytes to text: a byte-order mark, UTF-16, UTF-8, then Windows-1252, and only then a guess."""

import codecs
import io
import re
from typing import IO

from mealplanner.tabular.source import Source

SAMPLE_BYTES = 256 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
# Unassigned in Windows-1252, or a sign where only a letter makes sense.
_NOT_WESTERN = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d]|[a-z][\x82-\x84\x86-\x8b\x8e\xa1-\xa5\xb3\xb9][a-z]|[a-z][\x82\x8e]"
)
_FAMILIAR = frozenset("àáâãäåæçèéêëìíîïñòóôõöøùúûüßœÀÄÅÇÉÖÜÑ°½¼¾’‘“”–—…•\xa0")
_CAPITAL_IN_WORD = re.compile("[A-Za-z][À-Ý][a-z]")
_WESTERN_ENCODINGS = ("cp1252", "mac_roman", "cp850")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Files that were edited on two systems hold both UTF-8 and Windows-1252.
codecs.register_error("mealplanner.cp1252", _as_windows_1252)


def detect_encoding(sample: bytes) -> str:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    start = sample[:4096]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 5 and min(even, odd) <= max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    broken = text.count("\ufffd")
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    return "utf-8" if whole >= broken else _legacy_encoding(sample)


def _legacy_encoding(sample: bytes) -> str:
    runs = _HIGH_RUN.findall(sample)
    high = b"".join(runs)
    other_script = sum(len(run) for run in runs if len(run) > 2) > len(high) / 2
    if not other_script:
        if not _NOT_WESTERN.search(sample):
            return "cp1252"
        familiar = {
            name: sum(char in _FAMILIAR for char in high.decode(name, "replace"))
            - len(_CAPITAL_IN_WORD.findall(sample.decode(name, "replace")))
            for name in _WESTERN_ENCODINGS
        }
        best = max(familiar, key=familiar.__getitem__)
        if familiar[best] >= 0.8 * len(high):
            return best
    from charset_normalizer import from_bytes

    guess = from_bytes(
        sample[: sample.rfind(b"\n") + 1] or sample, cp_exclusion=["utf_16_le", "utf_16_be"]
    ).best()
    return guess.encoding if guess else "cp1252"


def _errors_for(encoding: str) -> str:
    return "mealplanner.cp1252" if encoding.startswith("utf-8") else "replace"


def decode(content: bytes) -> str:
    """The text of a whole file, with `\\n` line ends. It never fails."""
    encoding = detect_encoding(content[:SAMPLE_BYTES])
    text = content.decode(encoding, _errors_for(encoding))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def open_text(source: Source) -> IO[str]:
    """The same as `decode`, as a stream."""
    encoding = detect_encoding(source.head(SAMPLE_BYTES))
    return io.TextIOWrapper(source.open(), encoding, _errors_for(encoding))
