"""What a recipe's lines add up to."""
