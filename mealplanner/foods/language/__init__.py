"""Words, numbers and units as people write them."""
