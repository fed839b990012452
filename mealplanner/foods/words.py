"""Text as comparable words: lower case, singular, and one spelling for each idea."""

import re
import unicodedata
from functools import lru_cache

Words = tuple[str, ...]
BREAK = ","


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_JOINED = {
    "lowsodium": r"(?:low|lower|reduced|less|no)[ -]*(?:sodium|salt)(?:[ -]added)?|no[ -]added[ -]salt",
    "nonfat": r"fat[ -]?free|non?[ -]?fat|(?<!part[ -])(?<!semi[ -])skim(?:med)?|(?<![\d.])0 ?%(?: fat)?",
    "lowfat": r"(?:low|lower|less|half)[ -]?fat|(?:low|reduced)[ -]calorie"
    r"|(?:part|semi)[ -]skim(?:med)?|lite|(?<![\d.])1 ?%(?: fat)?",
    "reducedfat": r"reduced[ -]fat|(?<![\d.])2 ?%(?: fat)?",
    "extralean": r"extra[ -]lean|9[5-9] ?%(?: lean)?|(?<![\d.])[345] ?% fat",
    "lean": r"9[0-4] ?%(?: lean)?|9[03]/(?:10|7)",
    "": r"[78]\d ?% lean|style|brand|(?:seeds|meat)(?= (?:of|from) )",
    "fullfat": r"full[ -]fat",
    "wholewheat": r"whole[ -]?(?:wheat|meal)",
    "wholegrain": r"whole[ -]?grains?",
    "multigrain": r"(?:multi|[5-9]|1[0-5]|five|seven|nine|ten|twelve)[ -]?grains?",
    "glutenfree": r"gluten[ -]?free|gf",
    "dairyfree": r"(?:dairy|milk)[ -]?free|non[ -]?dairy",
    "eggfree": r"egg[ -]?(?:free|less)",
    "nutfree": r"nut[ -]?free",
    "soyfree": r"soya?[ -]?free",
    "sugarfree": r"sugar[ -]?(?:free|less)|no[ -]sugar[ -]added|no[ -]added[ -]sugar",
    "saltfree": r"salt[ -]?free",
    "lactosefree": r"lactose[ -]?free",
    "vegan": r"plant[ -]based",
    "vegetarian": r"meat[ -]?(?:free|less)",
    "bonein": r"bone[ -]in|on the bone|with (?:the )?bones?",
    "skinon": r"skin[ -](?:on|side)",
    "shellon": r"shell[ -]on|in (?:the |their )?shells?|head[ -]on",
    "skinless": r"skins? removed|without skin|skinned",
    "boneless": r"bones? removed|(?:de)?boned",
    "huge": r"(?:extra|x)[ -]large|xl",
    "undrained": r"(?:not|don't|un)[ -]?drain(?:ed)?",
    "uncooked": r"(?:not|un)[ -]cooked",
    "five spice": r"5[ -]spice",
    "sevenup": r"(?:7|seven)[ -]?up",
    "steak": r"a\.? ?1\.?(?: original| steak)?(?= sauce)",
    "wheatfree": r"wheat[ -]?free",
    "egg white": r"whites? (?:of|from)\s+(?:large |medium )?eggs?",
    "bitesize": r"bite[ -]sized?",
    "nonstick": r"non[ -]stick",
    "stirfry": r"stir[ -]fry",
}
_JOINED_NAMES = tuple(_JOINED)
_JOINED_PATTERN = re.compile(
    r"\b(?:" + "|".join(f"({pattern})" for pattern in _JOINED.values()) + r")(?![a-z])"
)
_SPELLINGS = {
    spelling: word
    for word, spellings in {
        "chili": "chile chilli chilly chilies chillies chiles chilis chillis",
        "yogurt": "yoghurt yogourt yoghourt",
        "canned": "can cans tin tins tinned",
        "dried": "dry",
        "cooked": "precooked",
        "juice": "juiced",
        "zest": "zested",
        "fillet": "filet filets",
        "flavor": "flavour flavours",
        "flavored": "flavoured",
        "flavoring": "flavouring flavourings",
        "color": "colour colours",
        "coloring": "colouring colourings",
        "gelatin": "gelatine",
        "barbecue": "bbq barbeque",
        "soy": "soya",
        "pita": "pitta pittas",
        "vegetable": "veggie veggies veg",
        "savory": "savoury",
        "and": "& + n",
        "or": "/",
        "leaf": "leaves leave",
        "half": "halves",
        "bayleaf": "bayleaves",
        "loaf": "loaves",
        "cookie": "cookies",
        "brownie": "brownies",
        "smoothie": "smoothies",
        "hoagie": "hoagies",
        "pierogi": "pierogies",
        "quiche": "quiches",
        "brioche": "brioches",
    }.items()
    for spelling in spellings.split()
}
_NOT_PLURAL = word_set(
    "sprinkles fries molasses bitters grits greens swiss series this less always its has was does perhaps"
)
# Pictures count as words, so that a line with an emoji for peanuts is not taken as understood.
_TOKEN = re.compile(r"[^\W\d_]+|[&+/\U0001f300-\U0001faff]|[,;:()\[\]{}!?=]|\s-+\s|\.\s+(?=\w{3})")
_ACCENTS = re.compile("[\u0300-\u036f'’`®™\u00ad\u200b]")
_ABBREVIATION = re.compile(r"\b(mrs|dr|st|approx|e\.g|i\.e)\.")


@lru_cache(maxsize=50_000)
def _canonical(token: str) -> str:
    if token in _SPELLINGS:
        return _SPELLINGS[token]
    if not token[0].isalpha():
        return token if token >= "\U0001f300" else BREAK
    if len(token) < 4 or token[-1] != "s" or token.endswith(("ss", "us")) or token in _NOT_PLURAL:
        return token
    if token.endswith("ies") and len(token) > 4:
        return token[:-3] + "y"
    return token[:-2] if token.endswith(("oes", "ches", "shes", "xes", "sses")) else token[:-1]


def words_of(text: str) -> Words:
    """Numbers are dropped, and punctuation that ends a phrase becomes `BREAK`."""
    text = text.lower().replace("'", "")
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", _ACCENTS.sub("", text))).replace("–", "-")
    text = _ABBREVIATION.sub(r"\1", text).replace("w/", "with ")
    text = _JOINED_PATTERN.sub(lambda found: f" {_JOINED_NAMES[(found.lastindex or 1) - 1]} ", text)
    return tuple(map(_canonical, _TOKEN.findall(text)))
