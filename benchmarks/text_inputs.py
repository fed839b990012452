"""The dearest pages, exports and texts that an import takes, for `input_cost`. All are made up."""

import json
from collections.abc import Callable

from mealplanner.recipes.formats import limits
from mealplanner.tabular.source import MB

_SIZE = 9 * MB
_NODE = {
    "@context": "https://schema.org",
    "@type": "Recipe",
    "name": "Soup",
    "recipeYield": "4",
    "recipeIngredient": ["3 leeks", "1 l milk"],
}
_JSON_LD = f'<script type="application/ld+json">{json.dumps(_NODE)}</script>'
_COMMENT = (
    '<div class="comment"><p>Lovely, I made it twice and it went down well with the whole family.</p></div>'
)
_LISTS = "<h1>Soup</h1><h2>Ingredients</h2><li>3 leeks</li><h2>Method</h2><p>Boil.</p>"
_ITEM = '<div itemscope itemtype="http://schema.org/Recipe"><b itemprop="name">Soup {}</b>{}</div>'
_LINE = '<p itemprop="recipeIngredient">3 leeks, washed and cut into rings</p>'
_MASTERCOOK = (
    "* Exported from MasterCook *\n\nSoup\n\nServing Size  : 4\n\n  Amount  Measure       Ingredient\n"
    "--------  ------------  ----------\n"
)
_ROW = "   3      cups          leeks -- washed\n"
_COPY_ME_THAT = '<div class="recipe"><div id="name">Soup</div><ul id="recipeIngredients">'
_MX2_LINE = '<IngR name="leeks" unit="cups" qty="3"></IngR>\n'


def _fill(piece: str, size: int = _SIZE) -> str:
    return piece * (size // len(piece.encode()))


def _page(body: str) -> str:
    return f"<html><body>{body}</body></html>"


def _long(start: str, piece: str, end: str = "") -> str:
    """Recipes that are each as long as one may be."""
    return _fill(start + _fill(piece, limits.MAX_BLOCK_CHARS - 1000) + end)


_COPY_ME_THAT_RECIPE = (
    _COPY_ME_THAT + '<li class="recipeIngredient">3 leeks, washed</li>' * 20 + "</ul></div>"
)
_YAML = "- name: Soup\n  directions: |\n    Boil.\n  ingredients: |\n" + "    3 leeks, washed\n" * 50

TEXTS: dict[str, Callable[[], str]] = {
    "Page, long comments": lambda: _page(_JSON_LD + _fill(_COMMENT)),
    "Page, too many elements": lambda: _page(_JSON_LD + _fill("<i></i>")),
    "Page, most elements": lambda: _page(_LISTS + "<i>a</i>b" * (limits.MAX_PAGE_PARTS - 100)),
    "Page, most that the site rules get": lambda: _page(
        _JSON_LD + "<br a=1>a" * 49_000 + _fill("🍲 word", 8 * MB)
    ),
    "Page, nested properties": lambda: _page(_ITEM.format("", '<b itemprop="a">' * 1000 + _fill("ab "))),
    "Page, many recipes": lambda: _page("".join(_ITEM.format(n, _LINE * 20) for n in range(5000))),
    "Text, Copy Me That": lambda: _page(_fill(_COPY_ME_THAT_RECIPE)),
    "Text, MasterCook": lambda: _fill(_MASTERCOOK + _ROW * 20 + "\nBoil.\n"),
    "Text, MasterCook's longest recipes": lambda: _long(_MASTERCOOK, "a -" * 80 + ",\n"),
    "Text, .mx2": lambda: "<mx2>" + _fill(f'<RcpE name="Soup">{_MX2_LINE * 20}</RcpE>'),
    "Text, .mx2's longest recipes": lambda: "<mx2>" + _long('<RcpE name="a">', _MX2_LINE, "</RcpE>"),
    "Text, longest RecipeMD": lambda: "# Soup\n\n---\n\n" + _fill("- a\n", limits.MAX_RECIPEMD_CHARS - 20),
    "Text, YAML": lambda: _fill(_YAML),
    "Text, longest Cooklang": lambda: _fill("@a{1}\n\n", limits.MAX_BLOCK_CHARS),
    "Text, most plain recipes": lambda: "Soup\nServes 4\nIngredients\n3 leeks\nMethod\nBoil.\n\n" * 14_000,
}
