"""The `mealplanner` command."""

import io
import os
import sys

from platformdirs import user_data_path

from mealplanner import __version__


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks a recipe's letters
    arguments = sys.argv[1:]
    if arguments in (["--version"], ["version"]):
        print(f"mealplanner {__version__}")
        return
    # A variable left over from another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "mealplanner.settings"
    if arguments[:1] == ["demo"]:
        _isolate_demo()
    if arguments[:1] in (["demo"], ["serve"], ["web"], ["worker"]):
        # A request's arrays are small, and a pool of BLAS threads would only take cores from other requests.
        for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ.setdefault(name, "1")

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
        return
    if not arguments[0].startswith("-"):
        arguments[0] = arguments[0].replace("-", "_")
    execute_from_command_line(["mealplanner", *arguments])


def _isolate_demo() -> None:
    """Simulated people must never reach the real site's database, broker or files."""
    folder = os.environ.get("MEALPLANNER_DEMO_DIR") or str(
        user_data_path("mealplanner-demo", appauthor=False)
    )
    for name in list(os.environ):
        if name.startswith("MEALPLANNER_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ["MEALPLANNER_DATA_DIR"] = os.environ["MEALPLANNER_DEMO_DIR"] = folder


def _overview() -> str:
    from django.core.management import get_commands, load_command_class

    lines = ["Usage: mealplanner COMMAND [options]", ""]
    for name, app in sorted(get_commands().items()):
        if app.split(".")[0] in ("mealplanner", "recommender", "evaluation"):
            summary = load_command_class(app, name).help.strip().split("\n")[0].split(". ")[0]
            lines.append(f"  {name:<16}{summary.rstrip('.')}")
    lines += ["", "`mealplanner COMMAND --help` gives a command's options."]
    lines += ["Django's own commands work too: `mealplanner help --commands` lists them."]
    return "\n".join(lines)
