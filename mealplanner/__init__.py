"""Mealplanner: a self-hosted meal planner with a live recommender."""

__version__ = "0.1.0"
