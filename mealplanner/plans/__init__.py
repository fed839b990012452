from mealplanner.moved_modules import keep_old_paths

keep_old_paths(__name__, {"parting": "leaving"})
