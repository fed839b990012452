"""Imports and templates point down the layers. Where a lower part needs a higher one, it is named here."""

# A function that gives the recommender its items.
ITEM_SOURCE = "mealplanner.recipes.catalogue.item_source"
# An object that says which arm a person is in.
EXPERIMENTS = "evaluation.experiments.assigning.running_experiment"
# A function that says what a person and those at their table avoid, for the recipe pages' warnings.
AVOIDED = "mealplanner.households.cautions.avoided_at_table"

# Modules with a `@page_action`: more that the planner page can ask for.
PAGE_ACTIONS = ["mealplanner.panel.page_actions", "mealplanner.weeks.page_actions"]
# Modules with an `@undoing.step`: how to undo what is not an entry.
UNDO_STEPS = [
    "mealplanner.costs.undo_steps",
    "mealplanner.diary.undo_steps",
    "mealplanner.panel.undo_steps",
    "mealplanner.plans.undo_steps",
    "mealplanner.shopping.undo_steps",
]

# What fills each place in a lower app's template: `{% include "name"|slot %}`.
TEMPLATE_SLOTS = {
    "page_top": "offline/parts.html",
    "above_sign_in": "recipes/shop_window.html",
    "sign_in_invitation": "households/sign_in_invitation.html",
    "sign_up_invitation": "households/sign_up_invitation.html",
    "recipes_front": "panel/shelves_slot.html",
    "recipe_actions": "weeks/favourite_button.html",
    "recipe_cautions": "households/cautions_slot.html",
    "recipe_cards": "costs/serving_slot.html",
    "planner_notice": "studies/notice.html",
    "entry_menu": "weeks/entry_actions.html",
    "below_model_selection": "off_policy/section.html",
}
