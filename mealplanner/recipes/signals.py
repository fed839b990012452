from django.dispatch import Signal

# Sent with `recipe_ids`, a list, inside the writing transaction: stored recipes whose nutrition or allergens
# may have changed.
recipes_changed = Signal()
