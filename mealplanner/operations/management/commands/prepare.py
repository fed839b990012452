from typing import Any

from django.conf import settings

from mealplanner.operations import startup
from mealplanner.web import commands


class Command(commands.Command):
    help = "Production: migrate, load the starter recipes and train. Run it once before each release starts."
    needs_database = False

    def run(self, **options: Any) -> str:
        startup.prepare(self.note)
        return startup.first_admin_advice(settings.LINK_BASE) or "Ready."
