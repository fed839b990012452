"""A planned dish, laid out for the person who is cooking it."""
