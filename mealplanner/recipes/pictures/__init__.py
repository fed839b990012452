"""A drawing for each recipe. `choosing` says what is in it, and `drawing` makes the SVG."""
