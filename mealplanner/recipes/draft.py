"""A recipe as a file or a person gave it, before anything is computed or stored."""

from dataclasses import dataclass, field


@dataclass
class RecipeDraft:
    title: str
    lines: list[str]
    steps: list[str] = field(default_factory=list)
    servings: float | None = None
    yield_text: str = ""
    description: str = ""
    categories: list[str] = field(default_factory=list)  # the source's own words for the course
    cuisine: str = ""
    tags: list[str] = field(default_factory=list)
    minutes: int | None = None
    published_nutrition: dict[str, float] = field(default_factory=dict)  # per serving, by measure
    source_url: str = ""
    credit: str = ""
    external_id: str = ""
    photo: bytes | None = None
    photo_url: str = ""
    review_notes: list[str] = field(default_factory=list)  # such as a yield of "1 cake"
    keeps_days: int | None = None  # after the day of cooking; None to have it inferred
    freezes: bool | None = None
    model_labelled: list[str] = field(default_factory=list)  # which of those two a model stated
