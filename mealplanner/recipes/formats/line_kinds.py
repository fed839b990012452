"""What a line of loosely typed text is, by its own words: an ingredient, a group's name or an instruction."""

import re

SHORT_WORDS = 6
LONGEST_ITEM_WORDS = 14

FACT = re.compile(
    r"\W*(?:(?P<key>servings?|serves|yields?|makes|portions"
    r"|(?:prep|preparation|cook|cooking|bake|total) time)\b *:? *"
    r"|(?P<label>title|time|prep|cook|ready in|source|author|course|category|cuisine|tags|calories) *: *)"
    r"(?P<value>.*)",
    re.IGNORECASE,
)
SERVINGS_ALONE = re.compile(
    r"\W*(?:for )?\d+(?: ?(?:-|–|to) ?\d+)? (?:servings?|portions?|people|persons)\W*", re.I
)

_LOOKED_AT_CHARS = 1000
_NUMBER = r"[\d¼-¾⅐-⅞][\d¼-¾⅐-⅞.,/ –-]{0,12}"
_UNIT = (
    r"(?:k?g|gr|grams?|kilos?|[mcd]?l|lit(?:re|er)s?|oz|ounces?|lbs?|pounds?|cups?"
    r"|c(?= [a-z])|tbsps?|tbs|tsps?|el|tl"
    r"|(?:table|tea|dessert)?spoon(?:ful)?s?|pinch(?:es)?|cloves?|cans?|tins?|jars?|slices?|sticks?|sprigs?"
    r"|bunch(?:es)?|handfuls?|packs?|packets?|pints?|quarts?)\b"
)
_MEASURE = re.compile(rf"(?<![\w.]){_NUMBER}(?:x {_NUMBER})?{_UNIT}", re.IGNORECASE)
_LOOSE_AMOUNT = re.compile(
    r"(?:(?:an?|one|two|three|half an?) )?(?:\w+ ){0,2}?"
    r"(?:pinch|dash|splash|handful|bunch|knob|drizzle|squeeze|sprinkle|sprinkling|dollop|glug"
    r"|\w{0,7}spoon(?:ful)?|cup|can|tin|jar|slice|clove|sprig|couple)e?s? of\b"
    r"|(?:an? (?:few|little|bit|pinch|dash|handful|bunch)|half an?|some|plenty of|lots of"
    r"|(?:juice|zest) (?:of|from))\b",
    re.IGNORECASE,
)
_OPTIONAL = re.compile(r"\(?optional\W+", re.IGNORECASE)
_COUNT = re.compile(r"(?:about |approx\.? |~)?[\d¼-¾⅐-⅞]", re.IGNORECASE)
_NOT_A_FOOD = re.compile(
    rf"{_NUMBER}(?:°|%|(?:min|minute|h|hr|hour|day|week|month|year|sec|second|degree|k?cal|calorie|kj|serving"
    r"|portion|people|star(?! anise)|vote|rating|review|comment|like|share)s?\b|[cf]\W*$)",
    re.IGNORECASE,
)
_NUMBER_IN_A_NAME = re.compile(
    r"\d+[- ](?:min|minute|hour|day|second|ingredient|layer|step|way|pot|pan|bowl|cal|calorie)s?\b"
    r"|\d+-[a-z]{3}|\d+(?:-\d+){2}|\d+(?:st|nd|rd|th|s)\b",
    re.IGNORECASE,
)
_GROUP = re.compile(
    r"(?:for (?:the )?[^\d,.:]{1,30}|to (?:serve|garnish|finish|decorate|assemble)):?|[^\d:.]{1,40}:",
    re.IGNORECASE,
)
# Verbs that no ingredient starts with.
_VERBS = (
    "add allow arrange assemble bake barbecue baste beat blanch blend blitz boil braise break bring broil"
    " chill chop coat combine cook cover crack crush deglaze dice discard dissolve divide drain eat enjoy"
    " fill flip fold freeze fry garnish get grate grease grind heat keep knead ladle lay layer leave let "
    "make marinate measure melt microwave mix peel place poach pour preheat prepare press pulse put "
    "reduce refrigerate reheat remove repeat rest return rinse roll sauté saute scatter sear season serve"
    " set shake shape sift simmer soak sprinkle start steam stir store strain take throw tip top toss "
    "transfer trim turn use wait wash whisk whizz wrap"
)
_INSTRUCTION = re.compile(
    rf"(?:\w+ly,? )?(?:{_VERBS.replace(' ', '|')})\b"
    r"(?!-| of\b| fry (?:veg|sauce|mix)| (?:sirloin|round|rump|honey|yogh?urt)\b)"
    r"|(?:pre-heat|then|next|first|now|meanwhile|finally|once|when|while|after|before|using"
    r"|in an?|in the|into|on an?)\b(?![- ]press)"
    r"|(?!(?:for|of|from|plus|and|or|half|all|just|only|with)\b)"
    r"[a-z]+ (?:the|it|them|everything|together|until)\b"
    r"|(?:cut|slice|mince|shred|rub|tear|mash|grill|roast|toast|spread)\b[^(,]{1,40} (?:into|in|over|on)\b"
    r"|[^\d(]{0,80}\b(?:until|for (?:about )?\S+ (?:min|minute|hour|second)s?)\b",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"(?:i|we|you|it|this|these|there|that|if|note|the amounts?|all (?:amounts|quantities))\b"
    r"|[^(,;:]{0,200}\b(?:is|are|was|will|should|can be)\b",
    re.IGNORECASE,
)


def is_instruction(text: str) -> bool:
    return bool(_INSTRUCTION.match(text)) and not _COUNT.match(text) and not is_group_name(text)


def is_remark(text: str) -> bool:
    """A sentence about the dish, rather than something to put in it."""
    return bool(_REMARK.match(text)) and not has_amount(text) and len(text.split()) > 3


def is_group_name(text: str) -> bool:
    return bool(_GROUP.fullmatch(text)) and len(text.split()) <= SHORT_WORDS


def is_sentence(text: str) -> bool:
    return text.endswith((".", "!"))


def has_measure(text: str) -> bool:
    return bool(_MEASURE.search(text, 0, _LOOKED_AT_CHARS))


def without_measures(text: str) -> str:
    return _MEASURE.sub(" ", text[:_LOOKED_AT_CHARS])


def is_only_a_measure(text: str) -> bool:
    return bool(_MEASURE.fullmatch(text) or re.fullmatch(_NUMBER, text))


def has_amount(text: str) -> bool:
    """As in "2 eggs", "a big spoonful of jam" and "Flour: 200 g", and not in "20 minutes" or "Add 2 eggs"."""
    if optional := _OPTIONAL.match(text):
        rest = text[optional.end() :]
        return not (is_instruction(rest) or _REMARK.match(rest))
    if _COUNT.match(text):
        return not _NOT_A_FOOD.match(text)
    if is_instruction(text):
        return False
    return bool(_LOOSE_AMOUNT.match(text)) or (has_measure(text) and len(text.split()) <= SHORT_WORDS)


def is_numbered_title(text: str, following: str) -> bool:
    """Such as "5-minute oats", "3 bean chilli" or "15 Bean Soup"."""
    if _NUMBER_IN_A_NAME.match(text) and not has_measure(text):
        return True
    number, *words = text.split()
    if len(words) < 2 or not number.isdecimal() or has_measure(text) or re.search("[,(]", text):
        return False
    stands_out = (
        all(word[0].isupper() for word in words) and following.split()[-1:] != following.title().split()[-1:]
    )
    return stands_out or (number != "1" and not any(word.lower().endswith("s") for word in words))
