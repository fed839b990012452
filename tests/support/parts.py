from mealplanner.foods.reading.links import Part


def part_from(analysis, servings):
    """A linked recipe as `analyse` takes it, with no stored recipe behind it."""
    whole = analysis.nutrition * servings
    features = tuple(analysis.features)
    return Part(whole, analysis.complete, analysis.findings, servings, analysis.grams, features)
