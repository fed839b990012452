"""What every stage of a list has: a name, and parameters that can be written as text."""

import dataclasses
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, get_args, get_origin, get_type_hints


class Stage:
    """Its parameters are the fields of a nested frozen dataclass, `Parameters`.

    A field's metadata may hold a "min" and a "max".
    """

    name: ClassVar[str] = ""
    label: ClassVar[str] = ""

    @dataclass(frozen=True)
    class Parameters:
        pass

    parameters: Any = Parameters()

    def __init__(self, /, **parameters: object) -> None:
        self.parameters = _read_parameters(self.Parameters, parameters, self.name or type(self).__name__)


class ListStage(Stage):
    """A stage after the scorer. It learns nothing, so its spec says all there is to it."""

    @property
    def spec(self) -> str:
        """Its name, and the parameters that differ from the defaults."""
        values = (
            (field, getattr(self.parameters, field.name)) for field in dataclasses.fields(self.parameters)
        )
        changed = [
            f"{field.name}={str(value).lower() if isinstance(value, bool) else value}"
            for field, value in values
            if value != field.default
        ]
        return f"{self.name}:{','.join(changed)}" if changed else self.name


def check_name(cls: type[Stage]) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", cls.name):
        raise ValueError(f"{cls.__name__} needs a name of lower-case letters, digits and underscores.")


def name_in(text: str) -> str:
    """Of a stage written as `name` or `name:key=value,key=value`."""
    return text.partition(":")[0].strip().lower()


def parameters_in(text: str) -> dict[str, str]:
    name = name_in(text)
    parameters: dict[str, str] = {}
    for setting in filter(str.strip, text.partition(":")[2].split(",")):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise ValueError(f"{name}: write {setting.strip()!r} as key=value.")
        if key in parameters:
            raise ValueError(f"{name}: {key} is given twice.")
        if key in ("seed", "self"):
            raise ValueError(f"{name} has no parameter {key!r}. The seed is set for the whole run.")
        parameters[key] = value
    return parameters


def _read_parameters(schema: Any, given: Mapping[str, object], owner: str) -> Any:
    fields = {field.name: field for field in dataclasses.fields(schema)}
    types = get_type_hints(schema)
    values = {}
    for key, value in given.items():
        if key not in fields:
            known = f"It takes {', '.join(fields)}" if fields else "It takes none"
            raise ValueError(f"{owner} has no parameter {key!r}. {known}.")
        try:
            values[key] = _within(_convert(value, types[key]), fields[key].metadata)
        except ValueError as error:
            raise ValueError(f"{owner}: {key} must be {error}, not {value!r}.") from None
    for key, field in fields.items():
        if key not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise ValueError(f"{owner} needs the parameter {key}.")
    return schema(**values)


def _convert(value: object, kind: Any) -> Any:
    """`value` as a `kind`, or a ValueError that says what was expected."""
    text = str(value).strip().lower()
    if get_origin(kind) is Literal:
        choices = {str(choice).lower(): choice for choice in get_args(kind)}
        if text not in choices:
            raise ValueError(" or ".join(choices))
        return choices[text]
    if kind is bool:
        if text not in ("true", "yes", "1", "false", "no", "0"):
            raise ValueError("true or false")
        return text in ("true", "yes", "1")
    if kind not in (int, float):
        return value
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (kind is int and not number.is_integer()):
        raise ValueError("a whole number" if kind is int else "a number")
    return kind(number)


def _within(value: Any, limits: Mapping[str, Any]) -> Any:
    if "min" in limits and value < limits["min"]:
        raise ValueError(f"at least {limits['min']}")
    if "max" in limits and value > limits["max"]:
        raise ValueError(f"at most {limits['max']}")
    return value
