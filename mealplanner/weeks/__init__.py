from mealplanner.moved_modules import keep_old_paths

keep_old_paths(
    __name__,
    {
        "autoplan": "planning.autoplan",
        "larder": "planning.available_dishes",
        "offers": "planning.offers",
        "wording": "planning.wording",
    },
)
