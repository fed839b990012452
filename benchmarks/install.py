"""A scratch install for benchmarks, driven only through its commands and its API."""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class Install:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        self.environment = inherited | {"MEALPLANNER_DATA_DIR": str(folder)}
        self.server_pid = 0

    def run(self, *arguments: object) -> str:
        print("mealplanner", *arguments, file=sys.stderr)
        done = subprocess.run(self._command(*arguments), env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)
        return done.stdout

    def token(self, name: str) -> str:
        return self.run("create_user", name, "--role", "dieter", "--token").split()[-1]

    @contextmanager
    def serving(self) -> Iterator[int]:
        """Gives the loopback port."""
        command = self._command("serve", "--port", 0)
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())
                if not address:
                    raise SystemExit("The server did not start.")
                self.server_pid = server.pid
                yield int(address[1])
            finally:
                server.terminate()

    @staticmethod
    def _command(*arguments: object) -> list[str]:
        return [str(Path(sys.executable).with_name("mealplanner")), *map(str, arguments)]


@contextmanager
def scratch_install(keep_in: Path | None = None) -> Iterator[Install]:
    if keep_in:
        yield Install(keep_in)
        return
    with tempfile.TemporaryDirectory() as folder:
        yield Install(Path(folder))


class Client:
    """One person on one kept-alive connection."""

    def __init__(self, port: int, token: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        self.milliseconds = 0.0  # of the last request

    def call(self, method: str, path: str, body: Any = None) -> Any:
        payload = None if body is None else json.dumps(body).encode()
        started = time.perf_counter()
        self.connection.request(method, path if path[0] == "/" else f"/api/v1/{path}", payload, self.headers)
        response = self.connection.getresponse()
        content = response.read()
        self.milliseconds = (time.perf_counter() - started) * 1000
        if response.status >= 400:
            raise SystemExit(f"{method} {path} gave {response.status}: {content[:500]!r}")
        return json.loads(content) if content else None
