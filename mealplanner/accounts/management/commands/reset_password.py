from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from mealplanner.accounts.people import find_user, password_reset_path
from mealplanner.web import commands


class Command(commands.Command):
    help = "Print a link with which someone sets a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def run(self, **options: Any) -> dict[str, str]:
        user = find_user(options["name"])
        if user is None or not user.can_sign_in:
            raise CommandError(f"There is no active account named {options['name']}.")
        return {"link": settings.LINK_BASE + password_reset_path(user)}

    def describe(self, result: dict[str, str]) -> str:
        return f"This link works once, within a day:\n{result['link']}"
