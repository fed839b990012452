"""Real servers on free loopback ports, for tests and benchmarks: PostgreSQL, Redis and the product itself."""

import json
import os
import secrets
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil
import psycopg

# Seconds after which any wait counts as a hang. No test passes or fails by being quick.
HANG_GUARD = 120
PRODUCTION_ROLES = {
    "web": ["web"],
    "events": ["worker", "events"],
    "jobs": ["worker", "jobs"],
    "beat": ["beat"],
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=HANG_GUARD, every=0.05):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(every)
    return value


class Process:
    """A command in a process group of its own, with its output in a file."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(part) for part in command], log, options
        self.popen = None

    def start(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
                **self.options,
            )
        return self

    def wait_until(self, ready):
        def settled():
            if self.popen.poll() is not None:
                raise RuntimeError(f"{' '.join(self.command)} ended:\n{self.output()[-4000:]}")
            return ready()

        return wait_for(settled)

    def output(self):
        return self.log.read_text(errors="replace")

    def stop(self, how=signal.SIGTERM):
        self.popen.send_signal(how)
        return self.popen.wait(HANG_GUARD)

    def kill(self):
        if self.popen and self.popen.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, signal.SIGKILL)
            self.popen.wait()

    def family(self):
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(self.popen.pid)
            return [parent, *parent.children(recursive=True)]
        return []


class Redis:
    program = shutil.which("redis-server")

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="mealplanner-redis-"))
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = [self.program, "--bind", "127.0.0.1", "--port", self.port, "--appendonly", "yes"]
        self.process = Process(command, self.folder / "log", cwd=self.folder)

    def start(self):
        self.process.log.unlink(missing_ok=True)
        self.process.start().wait_until(lambda: "ready to accept" in self.process.output().lower())

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.process.kill()
        shutil.rmtree(self.folder)


def _find_initdb():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return shutil.which("initdb") or (debian[-1] if debian else None)


class PostgreSQL:
    program = _find_initdb()

    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="mealplanner-postgresql-"))
        self.port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            options["user"] = "nobody"
        initdb = [self.program, "data", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        subprocess.run(
            initdb, check=True, capture_output=True, env=os.environ | {"LC_ALL": "C.UTF-8"}, **options
        )
        command = [Path(self.program).with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", self.port]
        self.process = Process(
            [*command, "-k", "", *([] if durable else ["-F"])], self.folder / "log", **options
        )

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True

    def start(self):
        self.process.start().wait_until(self._answers)

    def stop(self):
        self.process.stop(signal.SIGINT)

    def count(self, table):
        with psycopg.connect(self.url) as connection:
            return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.process.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)


class Api:
    """One person's connection to a site's API."""

    def __init__(self, port, token=""):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=HANG_GUARD)
        self.headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Token {token}"} if token else {}
        )

    def send(self, method, path, body=None, headers=None):
        """The status and the answer. Status 0 means that none came."""
        path = path if path.startswith("/") else f"/api/v1/{path}"
        content = None if body is None else json.dumps(body).encode()
        if self.connection.sock and select.select([self.connection.sock], [], [], 0)[0]:
            self.connection.close()  # The server has hung up on an idle connection.
        try:
            self.connection.request(method, path, content, self.headers | (headers or {}))
            response = self.connection.getresponse()
            answer = response.read()
        except (OSError, HTTPException):
            self.connection.close()
            return 0, None
        is_json = answer and "json" in response.getheader("Content-Type", "")
        return response.status, json.loads(answer) if is_json else answer

    def __call__(self, method, path, body=None):
        status, answer = self.send(method, path, body)
        assert 200 <= status < 300, f"{method} {path} gave {status}: {answer}"
        return answer


class Site:
    """An installation with a data folder of its own. Keyword arguments are its environment variables."""

    def __init__(self, folder, program=(sys.executable, "-m", "mealplanner"), **environment):
        self.folder, self.program, self.port = Path(folder), program, free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        ours = ("MEALPLANNER_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment |= {"MEALPLANNER_DATA_DIR": str(self.folder / "data"), **environment}
        self.processes = {}

    def run(self, *arguments, check=True, **options):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True, **options
        )
        assert not (check and done.returncode), done.stderr
        return done

    def python(self, code):
        """Runs code with every model in scope, and gives what it prints last, read as JSON."""
        output = self.run("shell", "-v0", "-c", f"import json\n{code}").stdout
        return json.loads(output.splitlines()[-1]) if output.strip() else None

    def launch(self, name, *arguments, **environment):
        command, log = [*self.program, *arguments], self.folder / f"{name}.log"
        self.processes[name] = Process(command, log, env=self.environment | environment, cwd=self.folder)
        return self.processes[name].start()

    def wait_until_ready(self):
        self.processes["web"].wait_until(lambda: self.api().send("GET", "/readyz")[0] == 200)
        return self

    def serve(self):
        self.launch("web", "serve", "--port", self.port)
        return self.wait_until_ready()

    def start_production(self, web_processes=2):
        """The commands of docker-compose.yml."""
        self.run("prepare")
        for name, arguments in PRODUCTION_ROLES.items():
            options = ["--port", self.port, "--processes", web_processes] if name == "web" else []
            self.launch(name, *arguments, *options, MEALPLANNER_ALIVE_FILE=str(self.folder / f"{name}.alive"))
        return self.wait_until_ready()

    def create_user(self, name, role="dieter"):
        return self.run("create_user", name, "--role", role, "--token").stdout.splitlines()[-1]

    def api(self, token=""):
        return Api(self.port, token)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes.values():
            process.kill()
