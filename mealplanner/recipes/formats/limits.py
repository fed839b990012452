"""What an import refuses. Each limit lies well above the largest real collections."""

from dataclasses import dataclass

from mealplanner.tabular.source import MB

MAX_TITLE_CHARS = 300
MAX_ID_CHARS = 500
MAX_LINES = 300
MAX_STEPS = 500
MAX_TEXT_CHARS = 50_000
MAX_RECIPE_BYTES = 1_000_000  # of all its text, which the editor must be able to send back in one request
MAX_BLOCK_CHARS = 1_000_000  # of one recipe, with its markup, in a file of many
MAX_BLOCK_LINES = 5000
MAX_PAGE_PARTS = 400_000  # elements, attributes and JSON-LD values
MAX_RECIPEMD_CHARS = 200_000
MAX_YAML_VALUES = 50_000  # in one document, or one item of a list
MAX_TAGS = 200
MAX_TAG_CHARS = 100
MAX_JSON_DEPTH = 30
MAX_JSON_VALUES = 1_000_000  # in one item, counted by its commas and opening brackets
MAX_PHOTO_BYTES = 25 * MB


@dataclass(frozen=True)
class ImportLimits:
    file_bytes: int = 4096 * MB
    unpacked_bytes: int = 8192 * MB  # all archives within one file, together
    unpack_ratio: int = 200  # applies past `document_bytes`
    archive_members: int = 200_000  # all archives within one file, together
    archive_depth: int = 3
    document_bytes: int = 10 * MB  # one page, Markdown, Cooklang or text file
    json_value_chars: int = 40 * MB  # one item of a JSON list, or one JSON object
    photo_bytes: int = MAX_PHOTO_BYTES
