from django.dispatch import Signal

# Sent with `recipe_ids`, a list, inside the writing transaction: stored recipes whose nutrition, allergens,
# title or privacy may have changed.
recipes_changed = Signal()

# Sent with `recipe`, inside the writing transaction, when a person has written, renamed or restored one.
recipe_arrived = Signal()

# Sent with `recipes`, a queryset, inside the writing transaction: they were removed, hidden or brought back.
availability_changed = Signal()

# Sent with `recipe`, inside the writing transaction, when a person has restored one.
recipe_restored = Signal()
