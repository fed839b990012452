"""CPU time and extra memory of reading the largest and the most awkward files that an import takes.

    python -m benchmarks.import_costs [--baseline] [WORD ...]

The files are generated. Each is read in a new process, and must need under 300 MB more than that had before.
`--baseline` adds recipe-scrapers alone on the first page. Words choose the rows whose names hold one.
"""

import argparse
import json
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.support import print_table
from mealplanner.recipes.formats import Failure, limits, read_path
from mealplanner.tabular.source import MB

MOST_EXTRA_MB = 300

_SIZE = 9 * MB
_NODE = {"@type": "Recipe", "name": "Soup", "recipeYield": "4", "recipeIngredient": ["3 leeks", "1 l milk"]}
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


def _files() -> Iterator[tuple[str, str, Callable[[], str]]]:
    pages = {
        "9 MB of comments": lambda: _JSON_LD + _fill(_COMMENT),
        "9 MB of comments, no JSON-LD": lambda: _LISTS + _fill(_COMMENT),
        "9 MB of empty elements": lambda: _JSON_LD + _fill("<i></i>"),
        "the most elements": lambda: _LISTS + "<i>a</i>b" * (limits.MAX_PAGE_PARTS - 100),
        "the most that the site rules get": lambda: (
            _JSON_LD + "<br a=1>a" * 49_000 + _fill("😀 word", 8 * MB)
        ),
        "9 MB of script": lambda: f"{_JSON_LD}<script>{_fill('a(1);')}</script>",
        "9 MB of JSON-LD": lambda: _JSON_LD.replace('"4"', f"[{_fill('{},')}1]"),
        "9 MB of short words": lambda: _ITEM.format("", _LINE.replace("3", _fill("ab "))),
        "nested properties": lambda: _ITEM.format("", '<b itemprop="a">' * 1000 + _fill("ab ")),
        "5,000 microdata recipes": lambda: "".join(_ITEM.format(n, _LINE * 20) for n in range(5000)),
    }
    for name, body in pages.items():
        yield f"Page: {name}", "page.html", lambda body=body: _page(body())  # type: ignore[misc]
    recipe = _COPY_ME_THAT + '<li class="recipeIngredient">3 leeks, washed</li>' * 20 + "</ul></div>"
    yield "Copy Me That: 9 MB", "recipes.html", lambda: _page(_fill(recipe))
    yield "Copy Me That: longest recipes", "recipes.html", lambda: _page(_long(_COPY_ME_THAT, "<li>a"))
    yield "MasterCook: 9 MB", "a.mxp", lambda: _fill(_MASTERCOOK + _ROW * 20 + "\nBoil.\n")
    yield "MasterCook: longest recipes", "a.mxp", lambda: _long(_MASTERCOOK, "a -" * 80 + ",\n")
    yield "MasterCook: spaces", "a.mxp", lambda: _long(_MASTERCOOK + _ROW + "a", " -", "a\n")
    yield ".mx2: 9 MB", "a.mx2", lambda: "<mx2>" + _fill(f'<RcpE name="Soup">{_MX2_LINE * 20}</RcpE>')
    yield (
        ".mx2: longest recipes",
        "a.mx2",
        lambda: "<mx2>" + _long('<RcpE name="a">', '<IngR a="b<', "</RcpE>"),
    )
    yield (
        "RecipeMD: longest",
        "a.md",
        lambda: "# Soup\n\n---\n\n" + _fill("- a\n", limits.MAX_RECIPEMD_CHARS - 20),
    )
    yield (
        "YAML: 9 MB",
        "a.yml",
        lambda: _fill("- name: Soup\n  ingredients: |\n" + "    3 leeks, washed\n" * 50),
    )
    yield "YAML: one document", "a.yml", lambda: "name: Soup\ningredients: |\n" + _fill("  ab\n")
    yield (
        "Text: most recipes",
        "a.txt",
        lambda: "Soup\nServes 4\nIngredients\n3 leeks\nMethod\nBoil.\n\n" * 14_000,
    )
    yield "Text: 9 MB of short words", "a.txt", lambda: "Soup\nIngredients\n3 leeks\nMethod\n" + _fill("ab ")
    yield "Cooklang: longest", "a.cook", lambda: _fill("@a{1}\n\n", limits.MAX_BLOCK_CHARS)


def _peak_mb() -> float:
    """Linux's own count: `getrusage` would include the parent's peak."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def _measure(path: Path, is_baseline: bool) -> tuple[float, float, str]:
    from recipe_scrapers import scrape_html

    before, start = _peak_mb(), time.process_time()
    if is_baseline:
        outcome = scrape_html(path.read_text(), "https://example.invalid/", supported_only=False).title()
    else:
        count, reason = 0, ""
        for result in read_path(path):
            count += not isinstance(result, Failure)
            reason = result.reason if isinstance(result, Failure) else reason
        outcome = f"{count:,} read" if count else f"Refused: {reason[:60]}"
    return time.process_time() - start, _peak_mb() - before, outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--baseline", action="store_true")
    options = parser.parse_args()
    files = [file for file in _files() if not options.words or any(word in file[0] for word in options.words)]
    baseline = [("recipe-scrapers alone, 9 MB of comments", *next(_files())[1:])] * options.baseline
    rows, worst = [], 0.0
    with tempfile.TemporaryDirectory() as folder:
        for at, (name, file_name, content) in enumerate(baseline + files):
            (path := Path(folder, file_name)).write_text(content())
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                seconds, extra, outcome = pool.apply(_measure, (path, at < len(baseline)))
            worst = max(worst, extra * (at >= len(baseline)))
            rows.append([name, f"{seconds:.1f}", f"{extra:.0f}", outcome])
            print(*rows[-1], sep="  ", file=sys.stderr)
    print_table(["File", "CPU seconds", "Extra MB", "Result"], rows)
    sys.exit(worst >= MOST_EXTRA_MB)


if __name__ == "__main__":
    main()
