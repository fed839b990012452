"""Model-written files in the shape of what other apps export, with the oddities that real ones have."""

COPY_ME_THAT = """<!DOCTYPE html><head><meta http-equiv="Content-Type" content="text/html;charset=UTF-8">
<meta name="copymethat_class_id_version" content="2"></head><html><style>.recipe{margin:0}</style><body>
<div class = "recipe">
  <div id = "name">
     Crème of leek
  </div>
  <div id = "link">Adapted from <a id="original_link" href="https://soup.example/leek">soup.example</a></div>
  <img class = "recipeImage" src="images/creme_of_leek_x1.jpg" width="120px">
  <div id = "categories">Tags: <span class="recipeCategory">Soup</span>,
    <span class="recipeCategory">Winter</span></div>
  <div id = "description">Mild &amp; quick.</div>
  <div id = "extra_info"><span id="rating">Rated <span id="ratingValue">4</span>/5</span></div>
  <div id = "servings">Servings: <a id="recipeYield">Serves 4-6</a></div>
  <div id= "recipeIngredient_header">Ingredients</div>
  <ul id = "recipeIngredients">
    <li class= "recipeIngredient">3 leeks</li>
    <div class= "recipeIngredient_spacer"></div>
    <div class= "recipeIngredient_subheader">Topping:</div>
    <li class= "recipeIngredient">50 g
       walnuts</li>
  </ul>
  <div id="recipeInstructions_header">Steps</div>
  <ol id="recipeInstructions">
    <div class="instruction instruction_subheader">The day before:</div>
    <li class="instruction" value="1">Simmer the leeks.</li>
    <li class="instruction" value="2">Blend.</li>
  </ol>
  <div id="recipeNotes_header">Notes</div>
  <ul id="recipeNotes"><li class="recipeNote">It freezes well.</li></ul>
</div>
<div class = "recipe"><div id = "name">A link that I saved</div></div>
<div class = "recipe"><div id = "name">Toast</div>
  <ul id = "recipeIngredients"><li class= "recipeIngredient">2 slices bread</li></ul>
</div>
</body></html>"""

MASTERCOOK = """From the club's newsletter

                     *  Exported from  MasterCook II  *

                              Crème of Leek

Recipe By     : A Cook
Serving Size  : 4     Preparation Time :0:30
Categories    : Soups                            Main Dish
                Winter

  Amount  Measure       Ingredient -- Preparation Method
--------  ------------  --------------------------------
   3      each          leeks -- washed, and
                        cut into rings
   1 1/2  cups          milk or
                        cream
                        -----TOPPING-----
     1/2  c             walnuts
                        Salt

Simmer the leeks in the milk until they are soft, which takes about a
quarter of an hour.

Blend.

                   - - - - - - - - - - - - - - - - - -

Per serving: 210 Calories; 13g Fat (55% calories from fat); 6g Protein; 19g Carbohydrate

NOTES : It freezes well.

* Exported from MasterCook *

                                  Flatbread

Recipe By     :
Serving Size  : 0     Preparation Time :0:00
Categories    :

  Amount  Measure       Ingredient -- Preparation Method
--------  ------------  --------------------------------
  2               cups  flour
     1/2      teaspoon  salt

Knead with water, and bake.

This recipe yields 6 servings.

Source:
  "The club's book"
Start to Finish Time:
  "1:15"
                                    - - - - - - - - - - - - - - - - - - -

Per Serving (excluding unknown items): 9 Calories; trace Fat (1.7% calories from fat).  Exchanges: 0 Fat.

Nutr. Assoc. : 0 0
"""

MX2 = """<?xml version="1.0" standalone="yes" encoding="ISO-8859-1"?>
<!DOCTYPE mx2 SYSTEM "mx2.dtd">
<mx2 source="MasterCook" date="May 02, 2003">
<Summ>
<Nam>
Crème of Leek
</Nam>
<Nam>
Mum&apos;s Stock
</Nam></Summ>
<RcpE name="Crème of Leek" author="A "Good" Cook" img="Leek.jpg">
<RTxt>
<![CDATA[
* Exported from MasterCook *
  3                     leeks
]]>
</RTxt>
<Serv qty="4"/>
<PrpT elapsed="0:30"/>
<CatS>
<CatT>
Soups
</CatT>
</CatS>
<IngR name="leeks in 1/2" rings" qty="3">
<IPrp>
washed
</IPrp>
<INtI>
0
</INtI>
</IngR>
<IngR name="Mum&apos;s Stock" unit="cups" qty="2" code="R"></IngR>
<IngR name="TOPPING" code="S"></IngR>
<IngR name="salt & pepper"></IngR>
<DirS>
<DirT img="">
Simmer for < 20 minutes.&#013;&#010;&#013;&#010;Blend.
</DirT>
</DirS>
<Yield unit="cups" qty="6.000000"/>
<Note>
It freezes well.
</Note>
</RcpE>
<RcpE name="Mum&apos;s Stock" author="">
<Serv qty="0"/>
<IngR name="celery" unit="stalks" qty="1 1/2"></IngR>
<Yield unit="servings" qty="8.000000"/>
</RcpE></mx2>
"""

RECIPEMD = """# Crème of leek

Mild, and *quick*.

**1,5 l, 4 servings**

*soup, winter*

---

- *3* leeks,
  washed
- *.5 l* [stock](<./basics/Good stock.md>)
- salt

## Topping

1. *1 1/2 tbsp* walnuts

---

1. Simmer the leeks.
2. Blend.
"""


def _crumb_line(order, name, amount=None, kind=None, **more):
    line = {"order": order, "uuid": f"L{order}", "ingredient": {"uuid": f"F{order}", "name": name}}
    return line | ({"quantity": {"amount": amount, "quantityType": kind, **more}} if kind else {})


CROUTON = {
    "uuid": "A1",
    "name": "Crème of leek",
    "serves": 4,
    "defaultScale": 2,
    "duration": 5,
    "cookingDuration": 20,
    "rating": 0,
    "webLink": "https://soup.example/leek",
    "tags": [{"uuid": "T1", "color": "#FFFFFF", "name": "Soup"}],
    "neutritionalInfo": "Calories: 210 kcal,\nFat: 13 g",
    "ingredients": [
        _crumb_line(1, "milk", 0.3333333432674408, "CUP"),
        _crumb_line(0, "leeks", 2, "ITEM", secondaryAmount=3),
        _crumb_line(2, "Topping", None, "SECTION"),
        _crumb_line(3, "walnuts", 50, "GRAMS"),
        _crumb_line(4, "salt"),
    ],
    "steps": [
        {"order": 2, "step": "Blend.", "isSection": False},
        {"order": 0, "step": "On the stove", "isSection": True},
        {"order": 1, "step": "Simmer.", "isSection": False},
    ],
    "images": [],
}

PAPRIKA_PAGE = """<!DOCTYPE html><html><head><meta charset="UTF-8"></head><body>
<div class="recipe" itemscope itemtype="http://schema.org/Recipe"><div class="infobox">
<div class="photobox"><a href="https://soup.example/big.jpg">
<img src="Images/A1/leek%20soup.jpg" itemprop="image" class="photo"/></a></div>
<h1 itemprop="name" class="name">Crème of leek</h1>
<p itemprop="aggregateRating" class="rating" value="0"></p>
<p itemprop="recipeCategory" class="categories">Soup, Winter</p>
<p class="metadata"><b>Prep Time: </b><span itemprop="prepTime">10 mins</span>
<b>Cook Time: </b><span itemprop="cookTime">25 mins</span>
<b>Servings: </b><span itemprop="recipeYield">2–4</span>
<b>Source: </b><a itemprop="url" href="https://soup.example/leek"><span itemprop="author">A Cook</span></a>
</p>
</div><h3 class="subhead">Ingredients</h3><div class="ingredients text">
<p class="line" itemprop="recipeIngredient"><strong>3</strong> leeks</p>
<p class="line" itemprop="recipeIngredient"><strong>½</strong> cup milk</p></div>
<h3 class="subhead">Directions</h3><div itemprop="recipeInstructions" class="directions text">
<p class="line">Simmer.</p><p class="line">Blend.</p></div>
<h3 class="subhead">Notes</h3><div itemprop="comment" class="notes text"><p>It freezes well.</p></div>
<h3 class="subhead">Nutrition</h3>
<div itemprop="nutrition" class="nutrition text"><p>Calories: 210<br/>Fat: 13 g</p></div>
</div></body></html>"""

YAML = """name: Crème of leek
servings: 4 servings
rating: 5
notes: It freezes well.
ingredients: |
  3 leeks
  1/2 cup milk
directions: |
  Simmer.
  Blend.
"""
