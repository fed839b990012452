"""Each check of test_interfaces.py fails on a change that breaks a program, and passes one that does not."""

import sys
from argparse import ArgumentParser
from copy import deepcopy
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count

import pytest
from releases import api_schema, asking, interfaces, python_names
from releases.recorded import RELEASES

_numbers = count()
PAIR = "class x(NamedTuple): a: int; b: int"
STORES = "class C:\n def __init__(self): self.{} = 1"


@pytest.fixture
def shape(tmp_path, monkeypatch):
    def of(source, name):
        path = tmp_path / f"made_up_{next(_numbers)}.py"
        path.write_text(f"from abc import *\nfrom dataclasses import *\nfrom typing import *\n{source}")
        spec = spec_from_file_location(f"recommender.{path.stem}", path)
        monkeypatch.setitem(sys.modules, spec.name, module_from_spec(spec))
        spec.loader.exec_module(sys.modules[spec.name])
        return python_names.shape_of(f"{spec.name}:{name}")

    return of


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("x = 1", "y = 1", "is gone"),
        ("def x(): ...", "x = 1", "can no longer be called"),
        ("def x(a): ...", "def x(b=0): ...", "no longer takes a"),
        ("def x(a): ...", "def x(a, *, b): ...", "now requires b"),
        ("def x(a=1): ...", "def x(a): ...", "now requires a"),
        ("def x(a=1): ...", "def x(a=2): ...", "has another default for a"),
        ("def x(a): ...", "def x(b=0, a=0): ...", "no longer takes a as argument 1"),
        ("def x(a): ...", "def x(*, a): ...", "no longer takes a as argument 1"),
        ("def x(a: int): ...", "def x(a: str): ...", "takes str for a, not int"),
        ("def x() -> int: ...", "def x() -> int | None: ...", "gives int | None, not int"),
        (PAIR, f"{PAIR}; c: int = 0", "no longer unpacks as a, b"),
        ("@dataclass\nclass x: a: int", "@dataclass\nclass x: a: int; b: int", "now requires b"),
        ("class x(KeyError): ...", "class x(LookupError): ...", "is no longer a KeyError"),
        ("class x: ...", "class x(ABC): f = abstractmethod(lambda: 0)", "now needs subclasses to write f"),
        (STORES.format("x"), STORES.format("y"), "is gone"),
        ("class C: x: int", "class C: x: str", "gives str, not int"),
        ("class C: x = 1", "class C:\n def x(self): ...", "must now be called"),
        (STORES.format("x"), "class C: x = property()", None),
        ("def x(a: int, *, b=1): ...", "def x(a: int | None = 0, c=0, *, d=0, b=1, **more): ...", None),
    ],
)
def test_python_changes(shape, old, new, problem):
    name = "C.x" if old.startswith("class C") else "x"
    assert list(python_names.breaks(shape(old, name), shape(new, name))) == ([problem] if problem else [])


@pytest.fixture(scope="module")
def adding_an_entry():
    return api_schema.operations(RELEASES[0].read("openapi"))["POST /api/v1/days/{day}/entries/"]


def sent(operation):
    return operation["requestBody"]["content"]["application/json"]["schema"]


def answered(operation):
    return operation["responses"]["201"]["content"]["application/json"]["schema"]


API_CHANGES = {
    "is no longer called days_entries_create": lambda it: it.update(operationId="other"),
    "needs other credentials": lambda it: it["security"].pop(),
    "no longer answers 201": lambda it: it["responses"].clear(),
    "parameters.header.Idempotency-Key is now required": lambda it: it["parameters"][0].update(required=True),
    "body is no longer application/json": lambda it: it["requestBody"]["content"].pop("application/json"),
    "body.grams is gone": lambda it: sent(it)["properties"].pop("grams"),
    "body.grams is now required": lambda it: sent(it)["required"].append("grams"),
    "body.grams may no longer be null": lambda it: sent(it)["properties"]["grams"].pop("nullable"),
    "body.meal has fewer choices": lambda it: sent(it)["properties"]["meal"]["enum"].pop(),
    "body.food has a stricter maxLength": lambda it: sent(it)["properties"]["food"].update(maxLength=199),
    "body.grams has a stricter minimum": lambda it: sent(it)["properties"]["grams"].update(minimum=1),
    "body.servings has another default": lambda it: sent(it)["properties"]["servings"].update(default=2),
    "201.id is gone": lambda it: answered(it)["properties"].pop("id"),
    "201.id may now be missing": lambda it: answered(it)["required"].remove("id"),
    "201.id may now be null": lambda it: answered(it)["properties"]["id"].update(nullable=True),
    "201.warnings[] has another type": lambda it: answered(it)["properties"]["warnings"]["items"].clear(),
}


@pytest.mark.parametrize("problem", API_CHANGES)
def test_api_changes(adding_an_entry, problem):
    changed = deepcopy(adding_an_entry)
    API_CHANGES[problem](changed)
    assert list(api_schema.breaks(adding_an_entry, changed)) == [problem]


def test_the_api_may_take_more_and_give_more(adding_an_entry):
    changed = deepcopy(adding_an_entry)
    sent(changed)["properties"]["note"] = answered(changed)["properties"]["note"] = {"type": "string"}
    answered(changed)["required"].append("note")
    sent(changed)["properties"]["meal"]["enum"].append("supper")
    sent(changed)["properties"]["food"]["maxLength"] += 1
    assert list(api_schema.breaks(adding_an_entry, changed)) == []


def command(**arguments):
    parser = ArgumentParser()
    for name, options in arguments.items():
        parser.add_argument(name.replace("_", "-"), **options)
    return interfaces.options_of("cook", parser)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"__size": None}, "cook --size is gone"),
        ({"__size": {"choices": "S"}}, "cook --size has fewer choices"),
        ({"__size": {"default": "S"}}, "cook --size has another default: 'S', not 'None'"),
        ({"__size": {"nargs": 2}}, "cook --size has another nargs: 2, not None"),
        ({"__size": {"required": True}}, "cook now requires --size"),
        ({"pot": {}}, "cook now requires argument 2"),
        ({"__size": {"choices": "SML"}, "__lid": {}, "pot": {"nargs": "?"}}, None),
    ],
)
def test_command_changes(change, problem):
    arguments = {"dish": {}, "__size": {"choices": "SL"}}
    new = command(**{name: options for name, options in (arguments | change).items() if options is not None})
    found = [
        f"{name} {problem}"
        for name, shape in command(**arguments).items()
        for problem in interfaces.breaks(shape, new.get(name))
    ]
    assert found == ([problem] if problem else [])


@pytest.mark.parametrize(
    ("name", "change", "problem"),
    [
        ("route /week/changes/<int:pk>/undo/ as weeks:undo", None, "is gone"),
        ("job offline_run", None, "is gone"),
        ("variable MEALPLANNER_SIGN_UP", {"choices": ["open"]}, "has fewer choices"),
        ("variable MEALPLANNER_JOBS_AT_ONCE", {"default": "1"}, "has another default: '1', not '2'"),
        ("task mealplanner.jobs.tasks.run", {"takes": ["job_id", "kind"]}, "now requires kind"),
        ("task mealplanner.jobs.tasks.run", {"queue": "long"}, "has another queue: 'long', not 'jobs'"),
    ],
)
def test_other_changes(name, change, problem):
    old = RELEASES[0].read("interfaces")[name]
    assert list(interfaces.breaks(old, change and old | change)) == [problem]


def test_changed_answers():
    old = RELEASES[0].read("answers")["ada GET /api/v1/account/ {}"]
    assert list(asking.breaks(old, old | {"status": 404})) == [
        "answers 404 application/json, not 200 application/json"
    ]
    changed = old | {"fields": old["fields"] | {".username": "number", ".more": "text"}}
    assert list(asking.breaks(old, changed)) == [".username is number, not text"]
