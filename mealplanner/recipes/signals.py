from django.dispatch import Signal

# Sent with `recipe_ids`, a list, inside the writing transaction: stored recipes whose nutrition, allergens,
# title or privacy may have changed.
recipes_changed = Signal()
