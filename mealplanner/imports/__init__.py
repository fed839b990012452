"""Bringing recipes and ratings in, and looking after the collections that they make."""
