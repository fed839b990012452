"""A rice dish and its fishy, nutty sauce, as each app writes them."""

import gzip

from support.recipe_files import as_bytes, node, zipped

SAUCE_LINES = ["300 g tomatoes", "50 g anchovies", "50 g cashews"]
SAUCE_ALLERGENS = ["fish", "tree_nut"]
COOKED_SAUCE = "---\nservings: 4\n---\nSimmer @tomatoes{300%g}, @anchovies{50%g} and @cashews{50%g}."


def mealie(name, *lines, key=None, **more):
    slug = name.lower().replace(" ", "-")
    items = [{"note": line, "quantity": 0} if isinstance(line, str) else line for line in lines]
    return {"id": key or f"id-{slug}", "slug": slug, "name": name, "recipeIngredient": items, **more}


def mealie_sauce(*lines, **more):
    return mealie("Red sauce", *(lines or SAUCE_LINES), recipeServings=4, **more)


def mealie_dish(sauce, quantity=0.5, unit=None, name="Rice", whole=False):
    given = sauce if whole else {key: sauce[key] for key in ("id", "slug", "name")}
    return mealie(name, "100 g rice", {"quantity": quantity, "unit": unit, "referencedRecipe": given})


def mealie_backup(*recipes):
    def row(recipe, item):
        linked = item.get("referencedRecipe") or {}
        return item | {
            "recipe_id": recipe["id"],
            "referencedRecipe": None,
            "referenced_recipe_id": linked.get("id"),
        }

    return {
        "recipes": [
            {"id": r["id"], "slug": r["slug"], "name": r["name"], "recipe_servings": r.get("recipeServings")}
            for r in recipes
        ],
        "recipes_ingredients": [row(r, item) for r in recipes for item in r["recipeIngredient"]],
    }


def paprika(*recipes):
    """Of (title, lines) or (title, lines, directions)."""
    return zipped(
        {
            f"{number}.paprikarecipe": gzip.compress(
                as_bytes(
                    {"uid": f"{title}{len(lines)}", "name": title, "ingredients": "\n".join(lines)}
                    | {"directions": "".join(steps), "servings": "4"}
                ),
                mtime=0,
            )
            for number, (title, lines, *steps) in enumerate(recipes)
        }
    )


def nextcloud(number, name, lines, **more):
    return {
        f"{name}/recipe.json": node(
            id=str(number), name=name, recipeIngredient=lines, recipeInstructions=[], **more
        )
    }


def tandoor_step(*lines, **more):
    items = [line.split(" ", 2) if isinstance(line, str) else line for line in lines]
    ingredients = [
        {"amount": amount, "unit": {"name": unit}, "food": {"name": food} if isinstance(food, str) else food}
        for amount, unit, food in items
    ]
    return {"name": "", "instruction": "", "ingredients": ingredients} | more


def tandoor(name, *steps, **more):
    return {"name": name, "servings": 4, "steps": list(steps), **more}


def _cooked(amount, path="./Red sauce"):
    return f"Boil @rice{{100%g}} and stir in @{path}{{{amount}}}."


_TANDOOR_SAUCE = tandoor("Red sauce", tandoor_step(*SAUCE_LINES), id=7)
_INNER = {
    "@type": "Recipe",
    "name": "Red sauce",
    "recipeIngredient": SAUCE_LINES,
    "recipeInstructions": "Simmer.",
}
_RICE = {"name": "Rice", "recipeIngredient": ["100 g rice"], "recipeInstructions": ["Boil."]}

# name -> (the file, how many batches of the sauce the dish takes)
LINKED = {
    "mealie": ([mealie_dish(mealie_sauce()), mealie_sauce()], 0.5),
    "mealie, sauce first": ([mealie_sauce(), mealie_dish(mealie_sauce(), 2)], 2),
    "mealie, no amount": ([mealie_dish(mealie_sauce(), 0), mealie_sauce()], 1),
    "mealie, by weight": (
        [mealie_dish(mealie_sauce(), 100, {"name": "gram"}, whole=True), mealie_sauce()],
        0.25,
    ),
    "mealie, sauce only inside": (mealie_dish(mealie_sauce(), whole=True), 0.5),
    "mealie, a file each": (
        zipped({"a/a.json": mealie_dish(mealie_sauce()), "b/b.json": mealie_sauce()}),
        0.5,
    ),
    "mealie, a link to the page": (
        [mealie("Rice", "100 g rice", "200 g [sauce](/g/home/r/red-sauce)"), mealie_sauce()],
        0.5,
    ),
    "mealie backup": (
        zipped({"database.json": mealie_backup(mealie_dish(mealie_sauce()), mealie_sauce())}),
        0.5,
    ),
    "cooklang, by weight": (zipped({"Rice.cook": _cooked("100%g"), "Red sauce.cook": COOKED_SAUCE}), 0.25),
    "cooklang, scaled": (zipped({"Rice.cook": _cooked("1/2"), "Red sauce.cook": COOKED_SAUCE}), 0.5),
    "cooklang, servings": (
        zipped({"Rice.cook": _cooked("3%servings"), "Red sauce.cook": COOKED_SAUCE}),
        0.75,
    ),
    "cooklang, from the top": (
        zipped(
            {"b/mains/Rice.cook": _cooked("", "./sauces/Red sauce"), "b/sauces/Red sauce.cook": COOKED_SAUCE}
        ),
        1,
    ),
    "cooklang, from the file": (
        zipped(
            {
                "mains/Rice.cook": _cooked("2", "..\\sauces\\red sauce.cook"),
                "sauces/Red sauce.cook": COOKED_SAUCE,
            }
        ),
        2,
    ),
    "cooklang, no braces": (
        zipped({"Rice.cook": "Boil @rice{100%g}, add @./Red.", "Red.cook": COOKED_SAUCE}),
        1,
    ),
    "cooklang, by name": (
        zipped({"Rice.cook": _cooked("", "@red sauce"), "s/Red sauce.cook": COOKED_SAUCE}),
        1,
    ),
    "paprika": (
        paprika(("Rice", ["100 g rice", "200 g [recipe:Red Sauce]"]), ("Red sauce", SAUCE_LINES)),
        0.5,
    ),
    "nextcloud": (
        zipped(
            nextcloud(1, "Rice", ["100 g rice", "200 g #r/25"]) | nextcloud(25, "Zesty sauce", SAUCE_LINES)
        ),
        0.5,
    ),
    "nextcloud, labelled": (
        zipped(
            nextcloud(1, "Rice", ["100 g rice", "[the sauce](#r/25)"]) | nextcloud(25, "Red", SAUCE_LINES)
        ),
        1,
    ),
    "tandoor, an empty step": (
        [tandoor("Rice", tandoor_step(name="Red sauce"), tandoor_step("100 g rice")), _TANDOOR_SAUCE],
        1,
    ),
    "tandoor, a linked step": (
        tandoor("Rice", tandoor_step("100 g rice", step_recipe=7, step_recipe_data=_TANDOOR_SAUCE)),
        1,
    ),
    "tandoor, a food": (
        [
            tandoor(
                "Rice",
                tandoor_step(
                    "100 g rice", (200, "g", {"name": "sauce", "recipe": {"id": 7, "name": "Red sauce"}})
                ),
            ),
            _TANDOOR_SAUCE,
        ],
        0.5,
    ),
    "a recipe among the steps": (
        node(**_RICE | {"recipeInstructions": [{"@type": "HowToSection", "itemListElement": [_INNER]}]}),
        1,
    ),
    "a recipe among the lines": (node(**_RICE | {"recipeIngredient": ["100 g rice", _INNER]}), 1),
    "a recipe inside an untyped one": (_RICE | {"recipeInstructions": [_INNER]}, 1),
    "a recipe in both": (
        node(name="Rice", recipeIngredient=["100 g rice", *SAUCE_LINES], recipeInstructions=[_INNER]),
        1,
    ),
    "a recipe among a page's lines": (
        '<html><script type="application/ld+json">'
        + as_bytes(
            node(**_RICE | {"recipeIngredient": ["100 g rice", _INNER], "@context": "https://schema.org"})
        ).decode()
        + "</script></html>",
        1,
    ),
    "a pointer within a graph": (
        {
            "@graph": [
                node(**_RICE | {"recipeIngredient": ["100 g rice", {"@id": "#s"}]}),
                _INNER | {"@id": "#s"},
            ]
        },
        1,
    ),
}
