"""Readers of the food table's data: the built-in files, and USDA's downloads."""
