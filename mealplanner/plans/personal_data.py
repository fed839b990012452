from mealplanner.accounts.personal_data import before_deletion
from mealplanner.plans.parting import part_from_site

before_deletion(part_from_site)
