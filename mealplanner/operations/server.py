"""The embedded server: waitress, with Celery's worker and beat in the same process."""

import argparse
import errno
import logging
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import NoReturn

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection
from filelock import FileLock, Timeout

from mealplanner.jobs import supervisor
from mealplanner.operations import background, startup
from mealplanner.settings.environment import is_loopback
from mealplanner.web.seats import Seats, threads_for

THREADS = 6  # that work at once


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def add_address_arguments(parser: CommandParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", default=8000, type=_port, help="default: %(default)s")


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host.strip("[]"), port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop what uses it, or choose another with --port."
            ) from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _adapt_settings(host: str) -> None:
    proxied = settings.SITE_URL or settings.TRUSTED_PROXIES
    settings.LOCAL_INSTALL = is_loopback(host) and not proxied
    if is_loopback(host):
        settings.ALLOWED_HOSTS.append(host)
    elif not settings.SITE_URL:
        # On a home network a machine goes by many names. No link that is emailed depends on them.
        settings.ALLOWED_HOSTS.append("*")
        # Browsers ignore this header over plain HTTP, and say so on every page.
        settings.SECURE_CROSS_ORIGIN_OPENER_POLICY = None


def serve(host: str, port: int, note: Callable[[str], None]) -> NoReturn:
    from waitress import create_server

    from mealplanner.operations import uploads
    from mealplanner.wsgi import application

    # Before the slow steps, so that a port in use is reported at once.
    listener = listen(host, port)
    _adapt_settings(listener.getsockname()[0])
    startup.prepare(note)
    lock = FileLock(settings.DATA_DIR / "server.lock")
    with suppress(Timeout):
        lock.acquire(blocking=False)
    if lock.is_locked and settings.EMBEDDED_DATABASE and settings.EMBEDDED_WORKER:
        supervisor.recover_abandoned(silent_for=timedelta())  # No one else can be running them.
    startup.warm_up()
    background.start_threads()
    server = create_server(
        Seats(application, THREADS),
        sockets=[listener],
        threads=threads_for(THREADS),
        connection_limit=500,
        asyncore_use_poll=True,
        max_request_body_size=settings.LARGEST_REQUEST + settings.FORM_BYTES,
        clear_untrusted_proxy_headers=False,  # The application decides which proxies it trusts.
        ident="mealplanner",
    )
    server.channel_class = uploads.Channel
    address = settings.SITE_URL or _address(listener)
    advice = startup.first_admin_advice(address)
    connection.close()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    note(f"Your data is in {settings.DATA_DIR}. Ctrl-C stops the server.")
    print(f"Mealplanner is running at {address}/", *filter(None, [advice]), sep="\n", flush=True)
    try:
        server.run()  # On a signal, it lets the requests in hand finish.
    finally:
        supervisor.stop()
    logging.shutdown()
    os._exit(0)  # Python would wait for the worker's threads, which have nothing that needs saving.
