from mealplanner.moved_modules import keep_old_paths

keep_old_paths(
    __name__,
    {
        "jobs": ".recipes.jobs",
        "management": ".recipes.management",
        "management.commands": ".recipes.management.commands",
        "management.commands.load_starter": ".recipes.management.commands.load_starter",
        "management.commands.retrain": ".recipes.management.commands.retrain",
        "tasks": ".recipes.tasks",
    },
)
