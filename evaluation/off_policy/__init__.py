"""Off-policy estimates: the item CTR that one policy would have had, from the log of another."""
