"""Mealplanner: a self-hosted meal planner with a live recommender."""

__version__ = "0.2.0"
