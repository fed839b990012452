import sys
from typing import Any

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.management import CommandError, CommandParser
from django.db import transaction

from mealplanner.accounts.models import ApiToken, User
from mealplanner.accounts.people import find_user, password_reset_path
from mealplanner.web import commands


class Command(commands.Command):
    help = "Create an account. Without a password, it prints a link that sets one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", choices=User.Role.values, default="dieter", type=str.lower)
        parser.add_argument("--email", default="")
        parser.add_argument("--token", action="store_true", help="print an API token as the last line")
        parser.add_argument(
            "--password-stdin", action="store_true", help="read a password from standard input"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        user = User(
            username=User.normalize_username(options["name"]), role=options["role"], email=options["email"]
        )
        user.set_unusable_password()
        if options["password_stdin"]:
            password = sys.stdin.readline().rstrip("\r\n")
            validate_password(password, user)
            user.set_password(password)
        user.clean_fields()
        with transaction.atomic():
            if existing := find_user(user.username):
                raise CommandError(f"There is already an account named {existing}.")
            user.save()
            token = ApiToken.issue(user, "Made with the account")[1] if options["token"] else None
        link = None if user.has_usable_password() else settings.LINK_BASE + password_reset_path(user)
        return {"username": user.username, "role": user.role, "set_password": link, "token": token}

    def describe(self, result: dict[str, Any]) -> str:
        lines = [f"Created the {result['role']} {result['username']}."]
        if result["set_password"]:
            lines.append(f"Set a password within a day at {result['set_password']}")
        return "\n".join([*lines, result["token"]] if result["token"] else lines)
