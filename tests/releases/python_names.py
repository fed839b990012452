"""The public Python names with their shapes, and what breaks a program that was written against them.

Names are looked up by importing, as a program would, so one that is only forwarded at run time counts.
A shape is a dictionary, and that of a plain value is empty:

    takes     the parameters as they are written, with a default's value if it is a simple one
    type      the annotation of what a function returns, or of an attribute
    bases     the ancestors of an exception or a tuple, which `except` and `isinstance` rely on
    abstract  the methods that a subclass must write
    unpacks   a named tuple's fields
"""

import ast
import dis
import inspect
import re
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from inspect import Parameter
from pathlib import Path

PACKAGES = ("mealplanner", "recommender", "evaluation")


def describe():
    """Every public name, as `module:name` or `module:Class.member`, with its shape."""
    return {name: shape_of(name) for module in _public_modules() for name in _names_in(module)}


def shape_of(name):
    """None if there is no such name."""
    module, _, path = name.partition(":")
    outer, _, member = path.partition(".")
    try:
        found = getattr(import_module(module), outer)
    except (ModuleNotFoundError, AttributeError):
        return None
    if not member:
        return _shape(found)
    if not inspect.isclass(found) or not (hasattr(found, member) or member in _members(found)):
        return None
    if inspect.isroutine(method := getattr(found, member, None)) and callable(method):
        return _shape(method)
    written = (_written(base, member) for base in found.__mro__)
    return _type(next(filter(None, written), None))


def breaks(old, new):
    if new is None:
        yield "is gone"
        return
    if ("takes" in old) != ("takes" in new):
        yield "can no longer be called" if "takes" in old else "must now be called"
    elif "takes" in old:
        yield from _broken_calls(_parameters(old["takes"]), _parameters(new["takes"]))
    if old.get("unpacks") not in (None, new.get("unpacks")):
        yield f"no longer unpacks as {', '.join(old['unpacks'])}"
    if old.get("type") != "None" and not _within(new.get("type"), old.get("type")):
        yield f"gives {new['type']}, not {old['type']}"
    for base in sorted(set(old.get("bases", ())) - set(new.get("bases", ()))):
        yield f"is no longer a {base}"
    for method in sorted(set(new.get("abstract", ())) - set(old.get("abstract", ()))):
        yield f"now needs subclasses to write {method}"


def _broken_calls(old, new):
    by_position = [name for name, (place, *_) in new.items() if place is not None]
    for name, (place, annotation, default) in old.items():
        if name not in new:
            yield f"no longer takes {name}"
            continue
        if place is not None and by_position[place : place + 1] != [name]:
            yield f"no longer takes {name} as argument {place + 1}"
        if default and new[name][2] != default:
            yield f"has another default for {name}" if new[name][2] else f"now requires {name}"
        if not _within(annotation, new[name][1]):
            yield f"takes {new[name][1]} for {name}, not {annotation}"
    for name, (*_, default) in new.items():
        if name not in old and not default and not name.startswith("*"):
            yield f"now requires {name}"


def _parameters(written):
    """Each name's position, annotation and default."""
    found, positional = {}, True
    for place, text in enumerate(written):
        name, annotation, default = re.fullmatch(r"(.+?)(?:: (.+?))?(?: = (.+))?", text).groups()
        positional = positional and not name.startswith("*")
        if name != "*":
            found[name] = (place if positional else None, annotation, default)
    return found


def _within(narrow, wide):
    return not narrow or not wide or set(narrow.split(" | ")) <= set(wide.split(" | "))


def _public_modules():
    for package in PACKAGES:
        root = Path(import_module(package).__file__).parent
        for file in sorted(root.rglob("*.py")):
            parts = file.relative_to(root.parent).with_suffix("").parts
            parts = parts[:-1] if parts[-1] == "__init__" else parts
            if not any(part == "migrations" or part.startswith("_") for part in parts):
                yield import_module(".".join(parts))


def _names_in(module):
    """What it defines, and what it imports in order to offer it."""
    own = [name for name in _definitions(module.__name__) if "." not in name]
    for name in sorted({*own, *getattr(module, "__all__", ())}):
        if not name.startswith("_") and hasattr(module, name):
            yield f"{module.__name__}:{name}"
            found = getattr(module, name)
            if inspect.isclass(found) and (found.__module__, found.__name__) == (module.__name__, name):
                yield from (f"{module.__name__}:{name}.{member}" for member in sorted(_members(found)))


def _is_ours(thing):
    return (getattr(thing, "__module__", None) or "").partition(".")[0] in PACKAGES


def _members(cls):
    """What the project's own classes define for it, in their bodies or in `__init__`."""
    names = set()
    for base in filter(_is_ours, cls.__mro__):
        for path, node in _definitions(base.__module__).items():
            owner, _, name = path.partition(".")
            # The fields of a form or a serializer are assigned in its body, but are no attributes.
            if name and owner == base.__name__ and (hasattr(cls, name) or isinstance(node, ast.AnnAssign)):
                names.add(name)
        if inspect.isfunction(start := vars(base).get("__init__")):
            names |= {step.argval for step in dis.get_instructions(start) if step.opname == "STORE_ATTR"}
    return {name for name in names if not name.startswith("_") and name != "Meta"}


@cache
def _definitions(module):
    """The statement behind each `name` and `Class.member`. Annotations print alike in every Python there."""

    def within(body, prefix=""):
        for node in body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                yield prefix + node.name, node
                if isinstance(node, ast.ClassDef) and not prefix:
                    yield from within(node.body, f"{node.name}.")
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                for target in getattr(node, "targets", None) or [node.target]:
                    for name in getattr(target, "elts", [target]):
                        if isinstance(name, ast.Name):
                            yield prefix + name.id, node

    return dict(within(ast.parse(Path(sys.modules[module].__file__).read_bytes()).body))


def _written(thing, member=""):
    path = ".".join(filter(None, [getattr(thing, "__qualname__", ""), member]))
    return _definitions(thing.__module__).get(path) if _is_ours(thing) else None


def _annotation(node):
    """Without quotes and the names of modules, which differ with the imports."""
    return re.sub(r"'|\b[a-z_]+\.(?=\w)", "", ast.unparse(node)) if node else ""


def _type(node):
    annotation = _annotation(getattr(node, "returns", None) or getattr(node, "annotation", None))
    return {"type": annotation} if annotation else {}


def _shape(thing):
    if inspect.isclass(thing) and _is_ours(thing):
        ancestors = [base.__name__ for base in thing.__mro__[1:] if issubclass(base, BaseException | tuple)]
        shape = {"takes": parameters_of(thing)}
        shape |= {"bases": ancestors} if ancestors else {}
        shape |= {"abstract": sorted(thing.__abstractmethods__)} if inspect.isabstract(thing) else {}
        return shape | ({"unpacks": list(thing._fields)} if issubclass(thing, tuple) else {})
    function = thing.run if hasattr(type(thing), "__evaluated__") else thing  # a Celery task
    if callable(function) and inspect.isroutine(inspect.unwrap(function)):
        node = _written(inspect.unwrap(function))
        return {"takes": parameters_of(function, node)} | _type(node)
    return {}


def parameters_of(thing, node=None):
    arguments = ast.walk(node.args) if isinstance(node, ast.FunctionDef) else ()
    annotations = {each.arg: _annotation(each.annotation) for each in arguments if isinstance(each, ast.arg)}
    if inspect.isclass(thing):
        makers = (getattr(thing, name) for name in ("__init__", "__new__"))
        if not any(map(_is_ours, makers)) and not hasattr(thing, "_fields"):
            return []  # A library's constructor is not the project's promise.
    takes = []
    with suppress(ValueError):
        for name, parameter in inspect.signature(thing).parameters.items():
            if parameter.kind is Parameter.KEYWORD_ONLY and not any(t.startswith("*") for t in takes):
                takes.append("*")
            text = {Parameter.VAR_POSITIONAL: "*args", Parameter.VAR_KEYWORD: "**kwargs"}.get(parameter.kind)
            text = text or name + (f": {annotations[name]}" if annotations.get(name) else "")
            if parameter.default is not Parameter.empty:
                simple = type(parameter.default) in (type(None), bool, int, float, str)
                text += f" = {parameter.default!r}" if simple else " = ..."
            takes.append(text)
    return takes
