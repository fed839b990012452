"""A small made-up site with a row in every table."""

import datetime as dt
import tempfile
from contextlib import chdir
from io import BytesIO, StringIO
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import override_settings
from django.utils import timezone
from PIL import Image

from evaluation.experiments import offline
from evaluation.experiments.models import Experiment
from evaluation.experiments.participation import take_part
from evaluation.studies import answering
from mealplanner.accounts.models import User
from mealplanner.costs.models import PriceList
from mealplanner.foods.models import ProductRequest
from mealplanner.imports.duplicates import merge
from mealplanner.plans import entries
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe, title_key
from mealplanner.shopping.models import Receipt
from mealplanner.shopping.reading import list_of
from mealplanner.weeks.models import Habits
from recommender import feedback, retention
from recommender.experiment_hook import Assignment
from recommender.history import History
from recommender.live_algorithm import set_live_spec
from recommender.serving import recommend
from recommender.training import retrain
from support import fooddata
from support.access import make_objects
from support.experiments import report_of, shown
from support.kitchen import energy, make_recipe, set_diet
from support.people import make_user
from support.ratings import csv_of, random_data

DAY = dt.date(2026, 3, 2)


def fill_every_table():
    """Gives Ada, who owns most of it."""
    ada = make_user("ada", time_zone="Europe/Dublin")
    others = {role: make_user(role, role=role) for role in ("researcher", "admin")}
    _adas_dinner(ada)
    retention.roll_up(timezone.now() + dt.timedelta(seconds=1))
    made = make_objects(SimpleNamespace(owner=ada, stranger=make_user("stranger"), **others))
    _imports()
    _adas_habits(ada)
    _study(ada, Experiment.objects.get(pk=made["running"]))
    set_live_spec("blend")
    retrain()
    return ada


def _adas_dinner(ada):
    stew = make_recipe("Ada’s lentil stew", ["100 g red lentils"], nutrition={"energy_kcal": 400}, owner=ada)
    photo = BytesIO()
    Image.new("RGB", (8, 8), "orange").save(photo, "JPEG")
    stew.photo.save("stew.jpg", ContentFile(photo.getvalue()))
    entries.add_recipe(ada, DAY, "dinner", stew, 1.5)
    feedback.rate(ada.pk, stew.pk, 5)
    make_recipe("Ada’s pie", ["1 [recipe:Ada’s pastry]"], owner=ada)


def _imports():
    ratings, recipes = csv_of(random_data())
    files = {"recipes": recipes.encode(), "ratings": ratings.encode(), "foods": fooddata.zipped()}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for kind, content in files.items():
            Path(kind).write_bytes(content)
            options = {} if kind == "foods" else {"collection": "Made up"}
            call_command(f"import_{kind}", kind, stdout=StringIO(), stderr=StringIO(), **options)
    ProductRequest.objects.create(code="96385074", outcome="answered", label={"name": "Oat bar"})
    kept, duplicate = Recipe.objects.filter(collection__name="Made up").order_by("pk")[:2]
    pie = make_recipe("Made-up pie", [f"1 [recipe:{duplicate.title}]"])
    edit_recipe(pie, links={title_key(duplicate.title): duplicate.pk})
    edit_recipe(kept, lines=duplicate.lines)
    feedback.record(User.objects.get(username="stranger").pk, duplicate.pk, "dismiss")
    merge(kept, [duplicate])


def _adas_habits(ada):
    set_diet(ada, energy(1400, 1600), exclude=["peanut"])
    feedback.correct_taste(ada.pk, "lentil", 1)
    Habits.objects.create(user=ada, max_minutes={"0": 30}, frequencies=[{"kind": "fish", "min": 2, "max": 3}])
    PriceList.objects.create(user=ada, currency="EUR", foods={"rice": {"pack_grams": 5000}})
    list_of(ada).ticks.create(key="red-lentils", pot=ada.entries.get(day=DAY).pk, day=DAY, amount=150)
    list_of(ada).stock_notes.create(kind="counted", key="egg", grams=300)
    Receipt.objects.create(user=ada, change_id="a1")
    ada.submissions.create(request_key="a1", led_to="/recipes/")


def _study(ada, running):
    for due in answering.due_for(ada):
        answering.note_shown([due])
        answering.reply(
            due, [4 if each["kind"] == "likert" else "Fine" for each in due.questionnaire.questions]
        )
    take_part(running, ada, consent=True)
    make_recipe("Plain rice", ["100 g rice"])
    assert shown(ada, DAY + dt.timedelta(days=1))
    everything = np.ones(len(current_catalogue()), bool)
    history = History.load(ada.pk, current_catalogue().items, everything)
    assert recommend(history, Assignment("cb+sampled"), everything, 3, context="a pool")
    offline.evaluate_arms(running, running.owner)
    report_of(running)
    with override_settings(REDIS_URL="redis://unused"):
        feedback.record(ada.pk, ada.entries.get(day=DAY).recipe_id, "view")  # it waits for a worker
