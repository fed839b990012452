from django.dispatch import Signal

# Sent with `names` and `food_keys`, both lists. A line that holds one of the names, or that was read as one
# of the foods, may now read differently. For personal foods, `owner_id` says whose they are.
foods_changed = Signal()
