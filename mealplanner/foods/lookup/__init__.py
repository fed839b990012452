"""From what a person types to the foods that they mean."""
