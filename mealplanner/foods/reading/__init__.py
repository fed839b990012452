"""One ingredient line, read as a food, its weight and its allergens."""
