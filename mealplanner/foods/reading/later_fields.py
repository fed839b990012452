"""Lets a released named tuple gain fields, and still unpack by position as it did."""

from typing import Any, Self


class LaterFields:
    """Subclass this and the tuple, and declare each later field with a default. `_replace` sets it."""

    def _replace(self, **changes: Any) -> Self:
        cls: Any = type(self)
        if unknown := [name for name in changes if not hasattr(cls, name)]:
            raise ValueError(f"{cls.__name__} has no field {unknown[0]!r}.")
        values = cls._asdict(self) | vars(self) | changes
        changed: Self = cls._make([values.pop(name) for name in cls._fields])
        vars(changed).update(values)
        return changed

    __replace__ = _replace

    def __eq__(self, other: object) -> bool:
        same_later = not isinstance(other, LaterFields) or vars(self) == vars(other)
        return super().__eq__(other) is True and same_later

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()
