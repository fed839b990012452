"""The product's settings, kept away from any real data."""

import atexit
import os
import shutil
import tempfile

folder = tempfile.mkdtemp(prefix="mealplanner-tests-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)

for name in list(os.environ):
    if name.startswith("MEALPLANNER_") and not name.startswith(
        ("MEALPLANNER_TEST_", "MEALPLANNER_BENCHMARK_")
    ):
        del os.environ[name]
os.environ.pop("REDIS_URL", None)
os.environ["MEALPLANNER_DATA_DIR"] = folder
os.environ["DATABASE_URL"] = os.environ.get("MEALPLANNER_TEST_DATABASE_URL", "")
# Playwright keeps an event loop running in the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from mealplanner.settings import *  # noqa: E402, F403
from mealplanner.settings import DATABASES, EMBEDDED_DATABASE  # noqa: E402

# Commands that tests start as processes use SQLite unless the test says otherwise.
del os.environ["DATABASE_URL"]

DATABASES["default"]["CONN_MAX_AGE"] = 0
if EMBEDDED_DATABASE:
    # A file, as in real use: the live server's threads each open their own connection.
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(folder, "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = [f"django.contrib.auth.hashers.{name}PasswordHasher" for name in ("MD5", "PBKDF2")]
CELERY_TASK_ALWAYS_EAGER = True
CELERY_TASK_EAGER_PROPAGATES = True
JOBS_RUN_INLINE = True
SOLVES_RUN_INLINE = True
OPEN_FOOD_FACTS_URL = ""  # so that only a test that starts a stand-in can send a request
MEDIA_URL = "/files/"
WHITENOISE_AUTOREFRESH = True  # or each test client would begin by listing every static file
WHITENOISE_MAX_AGE = 10**9  # a browser counts from the tests' date, which is long past
