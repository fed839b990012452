"""Low-priority processes that run plain-Python functions for a web process. They import no Django.

Not `ProcessPoolExecutor`: there one death fails every call in hand, and idle workers never end.
"""

import importlib
import os
import pickle
import pkgutil
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NoReturn, TypeVar, cast

Result = TypeVar("Result")

NICENESS = 10  # about a tenth of a core that requests want too, so a busy site still plans
_OWN_GROUP = 0 if os.name == "posix" else None  # Ctrl-C is for the parent.
_SIZE_BYTES = 8


class WorkerLost(Exception):
    """It died, or was stopped for taking too long."""


class _Worker:
    def __init__(self, package: str) -> None:
        # -P keeps the working directory off the path.
        command = [sys.executable, "-P", "-m", __name__, package]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=_OWN_GROUP
        )
        self.is_overdue = False

    def ask(self, question: bytes, seconds: float) -> bytes:
        limit = _after(seconds, self._give_up)
        try:
            _send(cast(IO[bytes], self.process.stdin), question)
            return _receive(cast(IO[bytes], self.process.stdout))
        except BaseException:
            self.stop()
            raise
        finally:
            limit.cancel()

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # Leaving closes the pipes, and waits.
            pass

    def _give_up(self) -> None:
        self.is_overdue = True
        self.process.kill()


class Pool:
    """Has as many workers as calls at once. Each imports the modules of `package` as it starts."""

    def __init__(self, package: str, idle_seconds: float, longest_seconds: float) -> None:
        self._package, self._idle_seconds, self._longest_seconds = package, idle_seconds, longest_seconds
        self._lock = threading.Lock()
        self._idle: dict[_Worker, threading.Timer] = {}

    def run(self, function: Callable[..., Result], *args: Any) -> Result:
        """Raises what the function raises. If the worker dies, a new one tries once more."""
        question = pickle.dumps((function, args), pickle.HIGHEST_PROTOCOL)
        for get_worker in (self._take, self._start):
            worker = get_worker()
            try:
                answer = worker.ask(question, self._longest_seconds)
            except (EOFError, OSError):
                if worker.is_overdue:
                    raise WorkerLost(f"It was stopped after {self._longest_seconds:g} seconds.") from None
                continue
            self._rest(worker)
            result, error = pickle.loads(answer)
            if error is not None:
                raise error
            return cast(Result, result)
        raise WorkerLost(f"It died twice, the last time with exit status {worker.process.returncode}.")

    def warm(self) -> None:
        """Has one worker start now, unless one is ready. Does not wait for it."""
        self._rest(self._take())

    def close(self) -> None:
        for worker in list(self._idle):
            self._retire(worker)

    def _start(self) -> _Worker:
        return _Worker(self._package)

    def _take(self) -> _Worker:
        with self._lock:
            if self._idle:
                worker, retirement = self._idle.popitem()  # The last one used, so that the others can end.
                retirement.cancel()
                return worker
        return self._start()

    def _rest(self, worker: _Worker) -> None:
        with self._lock:
            self._idle[worker] = _after(self._idle_seconds, lambda: self._retire(worker))

    def _retire(self, worker: _Worker) -> None:
        with self._lock:
            retirement = self._idle.pop(worker, None)
        if retirement:
            retirement.cancel()
            worker.stop()


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_SIZE_BYTES))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(_SIZE_BYTES))
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message


def _listen(questions: SimpleQueue[bytes]) -> NoReturn:
    """The parent holds the other end of standard input, which closes however the parent ends."""
    try:
        while True:
            questions.put(_receive(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(question: bytes) -> bytes:
    try:
        function, args = pickle.loads(question)
        return pickle.dumps((function(*args), None), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        error.add_note(f"In the solver's process:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


def _work(package: str) -> NoReturn:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    questions: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[questions], daemon=True).start()
    try:
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
            importlib.import_module(f"{package}.{module.name}")
        while True:
            _send(answers, _answer(questions.get()))
    except BrokenPipeError:
        pass
    except BaseException:
        traceback.print_exc()
    os._exit(1)  # An orderly exit would trip over the thread that is reading.


if __name__ == "__main__":
    _work(sys.argv[1])
