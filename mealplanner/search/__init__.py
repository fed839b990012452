"""One search for everything that can be eaten. docs/search.md describes it."""
