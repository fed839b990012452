"""Routes, commands, settings, tasks and jobs by name, and what breaks whoever relies on them."""

import pkgutil
import re
import runpy
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from django.core.management import BaseCommand, get_commands, load_command_class
from django.urls import get_resolver
from releases import python_names

from mealplanner import settings
from mealplanner.celery import app
from mealplanner.jobs.kinds import JobFailed, _handlers, handler_for
from mealplanner.settings import environment


def describe():
    kinds = {
        "route": routes(),
        "command": commands(),
        "variable": variables(),
        "task": tasks(),
        "job": jobs(),
    }
    return {f"{kind} {name}": shape for kind, found in kinds.items() for name, shape in found.items()}


def breaks(old, new):
    """For one entry of `describe`."""
    if new is None:
        yield "is gone"
        return
    yield from python_names.breaks(old, new)
    for key in ("default", "action", "nargs", "dest", "queue"):
        if key in old and old[key] != new.get(key):
            yield f"has another {key}: {new.get(key)!r}, not {old[key]!r}"
    if "choices" in new and not ("choices" in old and set(old["choices"]) <= set(new["choices"])):
        yield "has fewer choices"
    for name in sorted(set(new.get("requires", ())) - set(old.get("requires", ()))):
        yield f"now requires {name}"


def routes(resolver=None, address="/", namespace=""):
    """Each address, with the name that `reverse` knows it by."""
    found = {}
    for pattern in (resolver or get_resolver()).url_patterns:
        route = address + str(pattern.pattern).removeprefix("^")
        if hasattr(pattern, "url_patterns"):
            found |= routes(
                pattern, route, namespace + (f"{pattern.namespace}:" if pattern.namespace else "")
            )
        else:
            name = f" as {namespace}{pattern.name}" if pattern.name else ""
            found |= {each + name: {} for each in _spelt_out(route)}
    return found


def _spelt_out(route):
    """A group of words, such as `(?P<kind>csv|json)`, gives a route for each, so that one may be added."""
    if group := re.search(r"\(\?P<\w+>([\w|-]+)\)", route):
        return [route[: group.start(1)] + word + route[group.end(1) :] for word in group[1].split("|")]
    return [route]


def commands():
    found = {}
    for name, package in sorted(get_commands().items()):
        if package.partition(".")[0] in python_names.PACKAGES:
            found |= options_of(name, load_command_class(package, name).create_parser("mealplanner", name))
    return found


def options_of(command, parser):
    djangos = BaseCommand().create_parser("mealplanner", command)._option_string_actions
    found, required, place = {}, [], 0
    for action in parser._actions:
        place += not action.option_strings
        names = [name for name in action.option_strings or [f"argument {place}"] if name not in djangos]
        shape = {"dest": action.dest, "nargs": action.nargs, "action": type(action).__name__}
        shape |= {"default": str(action.default)}
        shape |= {"choices": sorted(map(str, action.choices))} if action.choices else {}
        found |= {f"{command} {name}": shape for name in names}
        required += names[:1] if action.required and action.nargs not in ("*", "?") else []
    return {command: {"requires": required}} | found


def variables():
    """The environment variables that the code names, with the defaults that the settings give them."""
    with (
        patch.object(environment, "text", wraps=environment.text) as text,
        patch.object(environment, "choice", wraps=environment.choice) as choice,
    ):
        for module in pkgutil.iter_modules(settings.__path__):
            if module.name != "environment":
                runpy.run_path(f"{module.module_finder.path}/{module.name}.py")
    found = {}
    for call in text.call_args_list:
        found.setdefault(call.args[0], {"default": "".join(call.args[1:])})
    for name, *choices in (call.args for call in choice.call_args_list):
        found[name]["choices"] = sorted(choices)
    for path in Path(settings.__file__).parents[1].rglob("*.py"):
        for name in re.findall(r'"(MEALPLANNER_[A-Z_]+)"', path.read_text("utf-8")):
            found.setdefault(name, {})
    return dict(sorted(found.items()))


def tasks():
    """A message may be waiting in Redis while a site is upgraded."""
    app.loader.import_default_modules()
    return {
        name: {
            "takes": python_names.parameters_of(task.run),
            "queue": app.amqp.router.route({}, name)["queue"].name,
        }
        for name, task in sorted(app.tasks.items())
        if name.partition(".")[0] in python_names.PACKAGES
    }


def jobs():
    with suppress(JobFailed):
        handler_for("")  # Looks for every kind.
    return {name: {} for name in sorted(_handlers)}
