"""Saves a small site as this release's backup, which every later release must restore.

Run it once for each release: `.venv/bin/python tests/operations/backups/make.py`
"""

import os
import sys
import tempfile
from datetime import date
from io import BytesIO
from pathlib import Path

import django
from PIL import Image

from mealplanner import __version__


def fill():
    from django.core.files.base import ContentFile
    from support.kitchen import energy, make_recipe, set_diet
    from support.people import make_user

    from mealplanner.plans import entries
    from recommender import feedback
    from recommender.training import retrain

    make_user("admin", role="admin")
    ada = make_user("ada", time_zone="Europe/Dublin")
    set_diet(ada, energy(1400, 1600), exclude=["peanut"])
    stew = make_recipe("Ada’s lentil stew", ["100 g red lentils"], nutrition={"energy_kcal": 400}, owner=ada)
    make_recipe("Plain rice", ["100 g rice"])
    photo = BytesIO()
    Image.new("RGB", (8, 8), "orange").save(photo, "JPEG")
    stew.photo.save("stew.jpg", ContentFile(photo.getvalue()))
    entries.add_recipe(ada, date(2026, 3, 2), "dinner", stew, 1.5)
    feedback.rate(ada.pk, stew.pk, 5)
    retrain()


if __name__ == "__main__":
    from django.core.management import call_command

    here = Path(__file__).resolve().parent
    sys.path.append(str(here.parent.parent))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="mealplanner.settings",
            MEALPLANNER_DATA_DIR=folder,
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        fill()
        call_command("backup", here / f"{__version__}.zip")
