"""Waitress keeps a large request in a temporary file, and would hang up if the disk had no room for it.

Here the rest is read and dropped, and the application meets the error when it reads, so that it can answer.
"""

from contextlib import suppress
from typing import Any, NoReturn

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser


class _LostBody:
    def __init__(self, error: OSError) -> None:
        self._error = error

    def read(self, size: int = -1) -> NoReturn:
        raise self._error

    readline = read


class _Body:
    def __init__(self, kept: OverflowableBuffer) -> None:
        self._kept, self._length = kept, 0
        self._lost: _LostBody | None = None

    def __len__(self) -> int:
        return self._length

    def append(self, part: bytes) -> None:
        self._length += len(part)
        if self._lost is None:
            try:
                self._kept.append(part)
            except OSError as error:
                self._lost = _LostBody(error.with_traceback(None))
                self.close()

    def getfile(self) -> Any:
        return self._lost or self._kept.getfile()

    def close(self) -> None:
        with suppress(OSError):  # Closing tries once more to write.
            self._kept.close()


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.body_rcv.buf)


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = _Parser
