from mealplanner.moved_modules import keep_old_paths

keep_old_paths(
    __name__,
    {
        "allergens": "reading.allergens",
        "amounts": "reading.amounts",
        "analysis": "whole_recipe.analysis",
        "dishes": "reading.dishes",
        "eaten": "whole_recipe.eaten",
        "everyday": "sources.everyday",
        "features": "whole_recipe.features",
        "flavours": "reading.flavours",
        "fooddata": "sources.fooddata",
        "forms": "pages.forms",
        "lines": "reading.lines",
        "loading": "sources.loading",
        "matching": "reading.matching",
        "measures": ".measures",
        "scaling": "reading.scaling",
        "spelling": "reading.spelling",
        "units": "language.units",
        "usda": "sources.usda",
        "views": "pages.views",
        "vocabulary": "reading.vocabulary",
        "weights": "reading.weights",
        "words": "language.words",
    },
)
