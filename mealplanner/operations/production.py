"""The production web server: granian, with several processes."""

import json
import logging
import multiprocessing
import os
import shutil
import socket
import sys
import threading
from pathlib import Path
from typing import Any, NoReturn

from django.conf import settings

from mealplanner.web.seats import Seats, threads_for

THREADS = 4  # that work at once
# For the counts of every route. A write to a mapped file that finds the disk full kills its process.
METRICS_BYTES = 1024**2

logger = logging.getLogger(__name__)


def run_granian(host: str, port: int, processes: int) -> NoReturn:
    # The processes add up their request metrics through files in this folder.
    folder = settings.DATA_DIR / "run" / f"{socket.gethostname()}-{port}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    log_settings = folder / "logging.json"
    log_settings.write_text(
        json.dumps(settings.LOGGING | {"loggers": {"_granian": {}, "granian.access": {}}})
    )
    options = {
        "host": host,
        "port": port,
        "interface": "wsgi",
        "workers": processes,
        "blocking-threads": threads_for(THREADS),
        "backpressure": 512,
        "workers-kill-timeout": 8,
        "log-config": log_settings,
        "working-dir": folder,
    }
    flags = [f"--{name}={value}" for name, value in options.items()] + [
        "--no-ws",
        "--respawn-failed-workers",
        "--factory",
    ]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "granian", *flags, f"{__name__}:warm_application"])


def _exit_with_master() -> None:
    """Without this, the workers of a master that was killed would hold the port for ever."""
    if master := multiprocessing.parent_process():
        master.join()
        os._exit(1)


def _reserve_room_for_metrics() -> None:
    """Writes this process's files in full. prometheus_client would leave holes, to be filled later."""
    folder = Path(os.environ["PROMETHEUS_MULTIPROC_DIR"])
    for kind in ("counter", "histogram"):
        path = folder / f"{kind}_{os.getpid()}.db"
        if path.exists():  # An earlier worker had this id.
            continue
        try:
            path.write_bytes(bytes(METRICS_BYTES))
        except OSError as error:
            path.unlink(missing_ok=True)
            del os.environ["PROMETHEUS_MULTIPROC_DIR"]
            logger.warning("Until a restart, this process's request metrics stand alone: %s", error)
            return


def warm_application() -> Any:
    threading.Thread(target=_exit_with_master, name="master's end", daemon=True).start()
    _reserve_room_for_metrics()

    from django.db import Error as DatabaseError

    from mealplanner.wsgi import application

    # Models can be imported only once the application has set Django up.
    from mealplanner.operations.startup import warm_up  # isort: skip

    try:
        warm_up()
    except DatabaseError as error:
        logger.warning("Starting without the database: %s", error)
    return Seats(application, THREADS)
