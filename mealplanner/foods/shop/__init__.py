"""Foods as a shop sells them: packs, keeping times and prices."""
