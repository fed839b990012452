"""Recipe files of every supported format, read as drafts. One module per format; `reader` picks it."""

from mealplanner.recipes.formats.limits import ImportLimits
from mealplanner.recipes.formats.reader import read_path, read_source
from mealplanner.recipes.formats.results import Failure, Found, Result
from mealplanner.recipes.formats.schema_org import draft_from_node

__all__ = ["Failure", "Found", "ImportLimits", "Result", "draft_from_node", "read_path", "read_source"]
