"""Researchers' own algorithms and metrics, how long raw logs are kept, and the demo."""

from mealplanner.settings import environment
from mealplanner.settings.services import DATA_DIR

OWN_ALGORITHMS = environment.text("MEALPLANNER_ALGORITHMS").replace(",", " ").split()
OWN_METRICS = environment.text("MEALPLANNER_METRICS").replace(",", " ").split()
LOG_RETENTION_DAYS = min(environment.number("MEALPLANNER_LOG_RETENTION_DAYS", 365), 36_500)  # 0: for ever

# The mark is in the folder, so that whatever command serves it says that its people are simulated.
DEMO_MARK = DATA_DIR / "demo"
DEMO = DEMO_MARK.is_file()
# Browsers share cookies between ports, and trying the demo must not sign anyone out of a real site.
DEMO_COOKIE_NAME = "demo_sessionid"
SESSION_COOKIE_NAME = DEMO_COOKIE_NAME if DEMO else "sessionid"
