"""Kitchen units and their spellings. Cups and spoons are American."""

from mealplanner.foods.food import ML_PER_CUP

GRAMS = {"mg": 0.001, "g": 1.0, "kg": 1000.0, "oz": 28.35, "lb": 453.6}
MILLILITRES = {
    "ml": 1.0,
    "cl": 10.0,
    "dl": 100.0,
    "l": 1000.0,
    "tsp": ML_PER_CUP / 48,
    "dessertspoon": 10.0,
    "tbsp": ML_PER_CUP / 16,
    "fl oz": ML_PER_CUP / 8,
    "cup": ML_PER_CUP,
    "pint": ML_PER_CUP * 2,
    "quart": ML_PER_CUP * 4,
    "gallon": ML_PER_CUP * 16,
}
INFORMAL_MILLILITRES = {
    "drop": 0.05,
    "pinch": 0.31,
    "dash": 0.6,
    "sprinkle": 2.0,
    "squeeze": 7.0,
    "drizzle": 8.0,
    "splash": 15.0,
    "dollop": 30.0,
    "shot": 44.0,
    "ladle": 120.0,
    "glass": 200.0,
    "mug": 280.0,
    "bowl": 350.0,
}
INCHES = {"inch": 1.0, "cm": 0.394, "mm": 0.0394}
CONTAINERS = ("can", "jar", "package")
# The weights of these depend on the food.
PIECES = (
    *("piece", "slice", "clove", "stalk", "stick", "rib", "sprig", "bunch", "head", "leaf", "ear", "sheet"),
    *(
        "cube",
        "knob",
        "thumb",
        "handful",
        "scoop",
        "wedge",
        "strip",
        "link",
        "spear",
        "loaf",
        "bar",
        "square",
    ),
    *("ball", "rack", "floret", "spray", "serving"),
)

_OTHER_SPELLINGS = {
    "mg": "milligram",
    "g": "gram, gramme, gr, gm, grm",
    "kg": "kilogram, kilo, kilogramme",
    "oz": "ounce",
    "lb": "pound",
    "ml": "millilitre, milliliter, cc",
    "cl": "centilitre, centiliter",
    "dl": "decilitre, deciliter",
    "l": "litre, liter, ltr, lt",
    "tsp": "teaspoon, teaspoonful, tea spoon, t, ts, tspn, teasp, teasoon, teaspon",
    "dessertspoon": "dessert spoon, dsp, dstspn",
    "tbsp": "tablespoon, tablespoonful, table spoon, tbs, tbl, tb, tblsp, tbls, tbspn, spoon, spoonful",
    "fl oz": "fluid ounce, fl. oz, floz, fl.oz, fl ounce, fluid oz",
    "cup": "c, cupful",
    "pint": "pt",
    "quart": "qt",
    "gallon": "gal",
    "pinch": "smidgen, pn, grind, grating, twist of, touch",
    "dash": "shake of, ds",
    "sprinkle": "sprinkling, dusting",
    "splash": "glug, slug, capful",
    "squeeze": "squirt",
    "shot": "jigger",
    "ladle": "ladleful",
    "inch": 'in., ", ”, ″',
    "cm": "centimetre, centimeter",
    "can": "tin, cn",
    "jar": "bottle",
    "package": "packet, pack, pkg, pkt, pk, box, bag, envelope, sachet, container, carton, tub, pouch, "
    "punnet, block, tube, sleeve, brick, pot of, pots of, log",
    "piece": "pc, pce, pod of, ea",
    "slice": "rasher",
    "head": "bulb, crown",
    "leaf": "leaves",
    "loaf": "loaves",
    "knob": "pat",
    "thumb": "thumb-sized piece, thumb sized piece, thumb-size piece",
    "handful": "fistful, handfull",
    "sprig": "branch, twig",
    "bunch": "bundle",
    "spray": "spritz",
    "serving": "portion",
}


def _spellings() -> dict[str, str]:
    units = {}
    for unit in (*GRAMS, *MILLILITRES, *INFORMAL_MILLILITRES, *INCHES, *CONTAINERS, *PIECES):
        for spelling in (unit, *filter(None, _OTHER_SPELLINGS.get(unit, "").split(", "))):
            units[spelling] = unit
            if len(spelling) > 1:
                units.setdefault(
                    spelling + ("es" if spelling.endswith(("ch", "sh", "x", "ss")) else "s"), unit
                )
    del units["sprinkles"]
    return units


UNIT_BY_SPELLING = _spellings()


def is_exact(unit: str | None) -> bool:
    return unit in GRAMS or unit in MILLILITRES
