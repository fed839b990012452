"""The words that tell what kind of dish a title names. A hyphen joins the words of a phrase."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

# Besides the courses, there are kinds whose course depends on the ingredients: see `inference`.
_NAMES = {
    "dinner": """
        chilli sambar khichdi okonomiyaki kedgeree jollof rendang mujaddara koshari ratatouille katsu
        stew curry chili chilli-con-carne con-carne lasagna lasagne pizza burger hamburger cheeseburger
        meatloaf meatloaves meat-loaf enchilada taco burrito fajita chimichanga tostada tamale stroganoff
        goulash jambalaya gumbo etouffee paella risotto tagine cassoulet biryani korma vindaloo tikka dal
        dhal dahl chana rajma paneer moussaka pastitsio souvlaki kebab kabob satay schnitzel piccata
        cacciatore parmigiana carbonara alfredo bolognese tetrazzini primavera scampi stir-fry stirfry mein
        suey pad-thai ramen teriyaki bibimbap bulgogi dinner supper pot-pie potpie shepherds-pie
        shepherd-pie cottage-pie hotpot hot-pot hotdish ragout fricassee sloppy-joe calzone stromboli
        pasta-pesto pierogi perogie cabbage-roll macaroni-cheese mac-cheese macaroni-and-cheese
        mac-and-cheese pasta spaghetti linguine linguini fettuccine fettuccini penne rigatoni ziti
        tagliatelle farfalle fusilli rotini orecchiette pappardelle macaroni ravioli tortellini manicotti
        cannelloni gnocchi noodle soba udon angel-hair stuffed-shell fried-rice beans-and-rice
        rice-and-beans eggplant-parmesan toad-in-the-hole fish-and-chips coq-au-vin osso-buco carnitas adobo
        rissole
    """,
    "flesh": """
        chicken beef pork lamb veal turkey duck goose venison rabbit mutton hen steak chop cutlet rib
        sparerib brisket tenderloin loin sirloin mignon shank oxtail breast thigh drumstick meat meatball
        mince ham gammon sausage kielbasa bratwurst chorizo liver fish salmon tuna cod haddock halibut
        tilapia trout catfish snapper bass sole flounder swordfish mahi mackerel sardine roughy fillet filet
        shrimp prawn scallop crab crabmeat lobster crawfish mussel clam squid calamari seafood tofu tempeh
        seitan pot-roast chuck pollo poulet carne poultry shellfish hamburger-meat porkchop lambchop
    """,
    "soup": """
        soup chowder bisque gazpacho minestrone borscht pho laksa zuppa sopa vichyssoise pozole posole
    """,
    "lunch": """
        sandwich wrap panini melt sub hoagie gyro quesadilla quiche frittata blt reuben hot-dog toastie
        grilled-cheese french-dip falafel sushi rarebit croque banh-mi po-boy spanakopita empanada pasty
        slider
    """,
    "salad": "salad salade salata insalata ensalada tabbouleh tabouli panzanella fattoush",
    "breakfast": """
        breakfast brunch porridge oatmeal oat granola muesli cereal pancake waffle french-toast omelet
        omelette scramble egg eggs-benedict shakshuka huevos strata bagel crumpet smoothie-bowl
        cinnamon-roll cinnamon-bun croissant english-muffin congee
    """,
    "snack": """
        snack appetizer appetiser tapas canape dip hummus guacamole salsa pate tapenade bruschetta crostini
        nachos popcorn cracker pretzel trail-mix snack-mix party-mix chex-mix deviled-egg devilled-egg wing
        popper spring-roll egg-roll sausage-roll samosa pakora bhaji bhajia ceviche wonton cheese-ball jerky
        granola-bar energy-bar protein-bar energy-ball energy-bite nut almond pecan cashew chip olive
        shrimp-cocktail prawn-cocktail stuffed-mushroom potato-skin antipasto smoothie yogurt yoghurt
    """,
    "side": """
        side coleslaw slaw fries wedge mash pilaf pilau stuffing potato-salad macaroni-salad hash-brown
        cornbread focaccia naan roti chapati flatbread baguette ciabatta brioche challah breadstick
        bread-stick dinner-roll garlic-bread yorkshire-pudding popover onion-ring hush-puppy latke rosti
        baked-bean refried-bean sauerkraut kimchi colcannon spaetzle succotash tortilla
    """,
    "plant": """
        potato yam carrot bean pea corn broccoli cauliflower asparagus spinach kale chard green cabbage
        sprout zucchini courgette squash pumpkin eggplant aubergine mushroom onion leek tomato pepper beet
        beetroot parsnip turnip okra artichoke fennel cucumber choy vegetable veggie veg rice couscous
        quinoa polenta grit barley bulgur orzo lentil chickpea plantain gratin
    """,
    "fruit": """
        apple pear peach banana strawberry berry cherry plum fig orange pineapple rhubarb mango fruit
    """,
    "dessert": """
        dessert cookie brownie blondie cheesecake cupcake shortbread shortcake gingerbread biscotti fudge
        candy toffee brittle praline macaroon macaron meringue pavlova tiramisu trifle ice-cream gelato
        sorbet sherbet granita sundae popsicle panna-cotta brulee baklava cannoli eclair doughnut donut
        churro torte gateau snickerdoodle clafoutis fruit-salad fruit-cocktail jello mince-pie fruitcake
    """,
    "pastry": """
        cake pie tart tartlet galette pudding custard flan mousse souffle cobbler crumble crisp strudel
        turnover pastry puff bar square ball bite truffle fritter dumpling crepe parfait fondue patty
    """,
    "bread": "bread loaf roll bun muffin scone biscuit toast",
    "bake": "casserole bake skillet bowl hash saute roast",
    "drink": """
        drink beverage cocktail mocktail punch lemonade limeade tea coffee latte cappuccino espresso chai
        hot-chocolate hot-cocoa milkshake shake lassi juice cider eggnog sangria margarita martini mojito
        daiquiri colada liqueur limoncello cordial mulled-wine glogg spritz spritzer fizz toddy julep
        buttered-rum
    """,
    "sauce": """
        sauce gravy pesto marinara applesauce glaze salsa-verde chutney relish aioli butter dressing
        vinaigrette
    """,
    "basic": """
        marinade rub seasoning spice-mix spice-blend mix blend brine stock broth bouillon dough crust batter
        breading coating mayonnaise mayo ketchup mustard vinegar oil paste powder syrup jam jelly marmalade
        preserve curd compote coulis frosting icing ganache filling topping spread pickle crouton substitute
        garam-masala sourdough-starter salad-dressing tzatziki raita chimichurri harissa whipped-cream
    """,
}


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The same for a singular and its plural; not always a word."""
    if word == "fries":  # unlike a stir fry
        return word
    singular = re.sub(r"(?:(?<=o)es|(?<=[cs]h)es|(?<=..)s)$", "", word)
    return re.sub(r"(?<=[cs]h)e$", "", re.sub(r"(?<=..)ie$", "y", singular))


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def kind_of_food(word: str) -> str | None:
    """Whether a stem names "flesh" or a "plant". A dish is neither."""
    kind = KIND_OF.get((word,))
    return kind if kind in ("flesh", "plant") else None


def spans_from_the_end(
    words: Sequence[str], names: Container[tuple[str, ...]], longest: int
) -> Iterator[tuple[int, int]]:
    """The start and end of each longest name, or else of one word."""
    end = len(words)
    while end:
        starts = range(max(end - longest, 0), end)
        start = next((start for start in starts if tuple(words[start:end]) in names), end - 1)
        yield start, end
        end = start


KIND_OF = {
    tuple(map(stem, name.split("-"))): kind for kind, names in _NAMES.items() for name in names.split()
}
LONGEST_NAME = max(map(len, KIND_OF))
