"""The base of the project's commands."""

import argparse
import json
import sys
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from django.db import DatabaseError
from django.dispatch import Signal

from mealplanner.restore_gate import using_data
from mealplanner.web.database import prepare_database
from mealplanner.web.disk import is_disk_full

DJANGO_OPTIONS = {"--version", "--verbosity", "--settings", "--pythonpath", "--no-color", "--force-color"}

# Sent with `note` once a command that uses the database has run, for what an app must tell whoever ran it.
command_finished = Signal()


class Command(BaseCommand):
    """Subclasses write `add_arguments`, `run` and `describe`.

    `run` returns a document. With `--json` it is printed as it is; otherwise `describe` words it.
    """

    requires_system_checks: list[str] = []
    suppressed_base_arguments = DJANGO_OPTIONS
    needs_database = True
    is_service = False  # it runs until it is stopped, so a restore does not wait for it
    # Exceptions that mean bad input: only their message is shown.
    input_errors: tuple[type[Exception], ...] = ()
    _last_progress = 0.0

    def run(self, **options: Any) -> Any:
        raise NotImplementedError

    def describe(self, result: Any) -> str:
        return "" if result is None else str(result)

    def exit_code(self, result: Any) -> int:
        return 0

    def note(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def progress(self, done: int, total: int | None = None, message: str = "") -> None:
        """A line on standard error, at most once a second."""
        if time.monotonic() - self._last_progress >= 1:
            self._last_progress = time.monotonic()
            self.note(f"{message} {done:,} of {total:,}".strip() if total else message or f"{done:,}")

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as one JSON document")
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with self._apart_from_restores():
                if self.needs_database:
                    prepare_database()
                result = self.run(**options)
                if self.needs_database:
                    command_finished.send(type(self), note=self.note)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except self.input_errors as error:
            raise CommandError(str(error)) from error
        except (OSError, DatabaseError) as error:
            raise CommandError(_in_words(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None
        if options["json"]:
            self.stdout.write(json.dumps(result, cls=DjangoJSONEncoder, allow_nan=False))
        elif text := self.describe(result):
            self.stdout.write(text)
        if code := self.exit_code(result):
            sys.exit(code)

    def _apart_from_restores(self) -> AbstractContextManager[None]:
        if self.is_service or not self.needs_database:
            return nullcontext()
        return using_data(lambda: self.note("Waiting for a restore to end…"))

    def run_from_argv(self, argv: list[str]) -> None:
        super().run_from_argv([_with_hyphens(argument) for argument in argv])


def _in_words(error: OSError | DatabaseError) -> str:
    if isinstance(error, OSError):
        said = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    else:
        said = f"The database reported: {error}"
    return f"The disk is full. Free some space, and run this again.\n{said}" if is_disk_full(error) else said


def positive(text: str) -> int:
    """An argument type."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _with_hyphens(argument: str) -> str:
    """`--dry_run` means `--dry-run`."""
    name, equals, value = argument.partition("=")
    return name.replace("_", "-") + equals + value if name.startswith("--") else argument
