"""Bytes to text, and text that can be stored."""

import io
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import IO, TYPE_CHECKING

import chardet

if TYPE_CHECKING:
    from mealplanner.tabular.source import Source

SAMPLE_BYTES = 256 * 1024
_PIECE_BYTES = 1024

# What people's programs save. Among all that chardet knows, a short text is too often taken for a rare one.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "iso8859-1", "iso8859-2",
    "koi8-r", "cp850", "mac-roman", "cp932", "euc-jp", "gb18030", "big5hkscs", "cp949",
)  # fmt: skip
# A few accents say little, and "½ cup" would be read as Polish. The commonest encodings need less evidence.
_HEAD_START = {"cp1252": 0.012, "cp1250": 0.0001}


def detect_encoding(sample: bytes, among: Sequence[str] = _ENCODINGS) -> str:
    candidates = chardet.detect_all(
        sample.replace(b"\r", b"\n"),  # line ends are no evidence: programs convert them freely
        ignore_threshold=True,
        max_bytes=2 * SAMPLE_BYTES,
        include_encodings=among,
        no_match_encoding=None,
        prefer_superset=True,
        compat_names=False,
    )
    best = max(
        candidates, key=lambda found: found["confidence"] + _HEAD_START.get(found["encoding"] or "", 0)
    )
    return best["encoding"] or "utf-8"


def encoding_of(stream: IO[bytes]) -> str:
    """A long file may have its first accent near its end, so the sample is taken from there."""
    pieces = iter(partial(stream.read, _PIECE_BYTES), b"")
    first = next(pieces, b"")
    accented = next((piece for piece in chain([first], pieces) if not piece.isascii()), first)
    return detect_encoding(accented + stream.read(SAMPLE_BYTES))


def decode(content: bytes) -> str:
    """The text of a whole file, with `\\n` line ends. It never fails."""
    text = content.decode(encoding_of(io.BytesIO(content)), "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def open_text(source: "Source") -> IO[str]:
    """The same as `decode`, as a stream."""
    return io.TextIOWrapper(source.open(), source.encoding, "replace")


def printable(text: str) -> str:
    """A file's name or an argument may hold bytes that are no text, which no database takes."""
    return text.encode(errors="replace").decode().replace("\0", "")
