"""This name stays for programs that import it from here."""

from mealplanner.foods.language.typed_numbers import read_amount

__all__ = ["read_amount"]
