"""The production web server: granian, with several processes."""

import json
import logging
import os
import shutil
import socket
import sys
from typing import Any, NoReturn

from django.conf import settings

from mealplanner.web.seats import Seats, threads_for

THREADS = 4  # that work at once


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


def warm_application() -> Any:
    from django.db import Error as DatabaseError

    from mealplanner.wsgi import application

    # Models can be imported only once the application has set Django up.
    from mealplanner.operations.startup import warm_up  # isort: skip

    try:
        warm_up()
    except DatabaseError as error:
        logging.getLogger(__name__).warning("Starting without the database: %s", error)
    return Seats(application, THREADS)
