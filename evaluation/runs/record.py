"""What it takes to make a stored run again: its options, and its command line."""

import shlex
from typing import Any

from evaluation.runs.labels import OPTION_PROTOCOLS
from evaluation.runs.models import DataSet, Run

_FLAGS = {"start": "--from", "metrics": "--metric"}


def options_of(run: Run) -> dict[str, Any]:
    """A replay from before models were refitted has no such option, and was frozen."""
    options: dict[str, Any] = run.options
    return options | {"refit": "never"} if run.protocol == "replay" and "refit" not in options else options


def applied(run: Run) -> dict[str, Any]:
    """The settings that are in use and count under a finished run's protocol."""
    settings = options_of(run) | run.report["settings"]
    return {
        name: value
        for name, value in sorted(settings.items())
        if name != "protocol"
        and run.protocol in OPTION_PROTOCOLS.get(name, (run.protocol,))
        and (value or name in ("seed", "repeats"))
        and (name, value) != ("seeds", 1)
    }


def command(run: Run) -> str:
    """The command line that gives the same numbers, given the same files."""
    source, options, words = run.data_set.source, applied(run), ["mealplanner", "evaluate"]
    if run.data_set.kind == DataSet.Kind.UPLOAD:
        options = {role: file["name"] for role, file in source["files"].items()} | source["reading"] | options
    elif run.data_set.kind == DataSet.Kind.SIMULATED and source["seed"] == options["seed"]:
        words.append("--simulated")
    else:
        return ""
    words += ["--protocol", run.protocol]
    specs = [result["algorithm"] for result in run.report["results"]]
    if options.get("tune"):
        refused = {entry["algorithm"] for entry in run.report["cannot_run"]}
        specs = [spec for spec in run.algorithms if spec not in refused]
        words += ["--sweep", f"{run.sweep['parameter']}={','.join(map(str, run.sweep['values']))}"]
    words += [word for spec in specs for word in ("--algorithm", spec)]
    for name, value in options.items():
        words += _words(name, "diet.json" if name == "diet" else value)
    return shlex.join(words)


def _words(name: str, value: Any) -> list[str]:
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    if value is None or value is False or value == "":
        return []
    if name == "metrics":
        return [word for metric in value for word in (flag, metric)]
    if isinstance(value, dict):
        return [flag, ",".join(f"{key}={'none' if inner is None else inner}" for key, inner in value.items())]
    return [flag] if value is True else [flag, *map(str, value if isinstance(value, list) else [value])]
