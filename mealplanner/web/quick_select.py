"""Plain SQL, for the few reads of a suggestion or a drop that no `compiled` queryset states well."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Model

from recommender.sql import rows as quick_rows

__all__ = ["quick_rows", "quick_select"]

ModelT = TypeVar("ModelT", bound=Model)


def quick_select(
    model: type[ModelT], condition: str, parameters: Sequence[Any], only: tuple[str, ...] | None = None
) -> list[ModelT]:
    """For programs written against release 0.1.0. `condition` is the constant text that follows WHERE."""
    fields = [
        each for each in model._meta.concrete_fields if not only or each.attname in only or each.primary_key
    ]
    listed = ", ".join(f'"{field.column}"' for field in fields)
    sql = f'SELECT {listed} FROM "{model._meta.db_table}" WHERE {condition}'
    return list(model._base_manager.raw(sql, parameters))
