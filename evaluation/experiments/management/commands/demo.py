import os
import secrets
import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser, call_command
from django.db import connection
from filelock import FileLock, Timeout

from mealplanner.accounts.models import User
from mealplanner.web import commands
from mealplanner.web.database import prepare_database

GUEST = "guest"
_READY = "All people and activity in this folder are simulated.\n"
_MADE_BY_SETTINGS = {"secret_key"}


class Command(commands.Command):
    help = "Run a separate demo site, on which simulated dieters have been planning for four weeks."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)"
        )
        parser.add_argument("--port", default="8001", help="default: %(default)s")
        parser.add_argument(
            "--fresh", action="store_true", help="throw the last demo away and simulate again"
        )
        parser.add_argument("--dieters", type=commands.positive, help="how many to simulate (default: 130)")
        parser.add_argument("--no-serve", action="store_true", help="only fill the demo's folder")

    def run(self, **options: Any) -> dict[str, str]:
        self._claim_folder()
        try:
            with FileLock(settings.DATA_DIR / "demo.lock", blocking=False):
                if options["fresh"] or settings.DEMO_MARK.read_text() != _READY:
                    self._simulate(options["dieters"])
                prepare_database()
                account = {"folder": str(settings.DATA_DIR), "username": GUEST, "password": _new_password()}
                if not options["no_serve"]:
                    self.stdout.write(self.describe(account))
                    self.stdout.flush()
                    call_command("serve", f"--host={options['host']}", f"--port={options['port']}")
        except Timeout:
            raise CommandError("The demo is running already. Stop it first.") from None
        return account

    def describe(self, result: dict[str, str]) -> str:
        return (
            f"The demo is ready in {result['folder']}. Everyone in it is simulated.\n"
            f"Sign in as {result['username']} with the password {result['password']} (new each time).\n"
            "Then open Research in the menu."
        )

    def _claim_folder(self) -> None:
        """The `mealplanner` command has pointed the settings away from any real install. Make sure of it."""
        folder: Path = settings.DATA_DIR
        chosen = Path(os.environ.get("MEALPLANNER_DEMO_DIR", os.devnull)).expanduser().resolve()
        if chosen != folder or not (settings.EMBEDDED_DATABASE and settings.EMBEDDED_WORKER):
            raise CommandError("Start the demo as `mealplanner demo`, which gives it a folder of its own.")
        if not settings.DEMO:
            if {path.name for path in folder.iterdir()} - _MADE_BY_SETTINGS:
                raise CommandError(
                    f"{folder} holds files that are not a demo's. Set MEALPLANNER_DEMO_DIR to another."
                )
            settings.DEMO_MARK.write_text("")
            settings.DEMO, settings.SESSION_COOKIE_NAME = True, settings.DEMO_COOKIE_NAME

    def _simulate(self, dieters: int | None) -> None:
        from evaluation.experiments.demo import story

        settings.DEMO_MARK.write_text("")
        for old in settings.DATA_DIR.glob("mealplanner.sqlite3*"):
            old.unlink()
        shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)
        self.note("Simulating four weeks of use. This takes about a minute, the first time only.")
        prepare_database()
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA synchronous=OFF")  # an unfinished demo is thrown away in any case
        settings.JOBS_RUN_INLINE = True
        story.play(story.guest(GUEST), dieters or story.DIETERS, self.progress)
        settings.JOBS_RUN_INLINE = False
        connection.close()
        settings.DEMO_MARK.write_text(_READY)


def _new_password() -> str:
    password = "-".join(secrets.token_hex(2) for _ in range(4))
    guest = User.objects.filter(username=GUEST).first()
    if guest is None:
        raise CommandError("The demo's guest account is gone. Start again with --fresh.")
    guest.set_password(password)
    guest.save(update_fields=["password"])
    return password
