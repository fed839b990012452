"""Saves a small site as this release's backup, which every later release must restore.

Run it once for each release: `.venv/bin/python tests/operations/backups/make.py`
"""

import os
import sys
from pathlib import Path

import django
from django.core.management import call_command

from mealplanner import __version__

if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    sys.path.append(str(here.parent.parent))
    os.environ["DJANGO_SETTINGS_MODULE"] = "support.settings"
    django.setup()
    from support.lived_in import fill_every_table

    call_command("migrate", verbosity=0)
    fill_every_table()
    call_command("backup", here / f"{__version__}.zip")
