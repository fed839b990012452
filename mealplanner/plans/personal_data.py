from mealplanner.accounts.personal_data import before_deletion
from mealplanner.plans.leaving import part_from_site
from mealplanner.plans.undoing import forget_name

# It copies recipes for other people, before their links and foods are withdrawn.
before_deletion(part_from_site, first=True)
before_deletion(forget_name, first=True)
