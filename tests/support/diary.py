"""Days that have been lived, for tests."""

import datetime as dt

from mealplanner.diary import records
from mealplanner.diets.models import DietVersion
from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from support.kitchen import set_diet


def ago(user, days):
    return user.today() - dt.timedelta(days=days)


def dish(user, day, kcal=500, status="eaten", meal="dinner", **nutrition):
    """Whatever `nutrition` leaves out is unknown."""
    amounts = {"energy_kcal": kcal, **nutrition}
    return entries.add(
        Entry(user=user, day=day, meal=meal, title="Stew", base_nutrition=amounts, status=status)
    )


def diet_since(user, day, *rules, **options):
    DietVersion.objects.filter(pk=set_diet(user, *rules, **options).pk).update(starts_on=day)


def log_some_weeks(user, days=27):
    """Up to yesterday, with every kind of day that a summary tells apart."""
    for back in range(1, days + 1):
        day = ago(user, back)
        if back % 3:
            records.set_weight(user, day, 78 + back * 0.06 + (back * 7 % 5 - 2) * 0.2)
        if back % 9 == 4:
            continue
        for meal, kcal in (("breakfast", 400), ("lunch", 550), ("dinner", 600 + back * 37 % 11 * 45)):
            status = "planned" if back % 13 == 6 and meal == "dinner" else "eaten"
            dish(user, day, kcal, status, meal, protein_g=kcal / 19, fibre_g=kcal / 60, sodium_mg=kcal * 1.1)
        if back % 10 == 2:
            records.eat_calories(records.Occasion(user, day, "snack"), 120, "Birthday cake")
