"""Auto-plan's thinking, in plain Python. docs/week.md describes the model and the search."""
