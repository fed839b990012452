"""A kitchen's stock for tests."""

from mealplanner.shopping import changes, stocktaking
from mealplanner.shopping.holdings import holdings, past_their_time
from mealplanner.shopping.reading import Shopping
from mealplanner.shopping.stock import Stock
from support.households import WEEK


def have(user, text):
    with stocktaking.taking_stock(user) as stock:
        return stocktaking.state(stock, stocktaking.read_typed(stock, text))


def held(user):
    """Grams by key."""
    return {each.key: each.grams and round(each.grams) for each in holdings(Stock.load(user))}


def asked_about(user):
    return {each.key: round(each.grams) for each in past_their_time(Stock.load(user))}


def buy_all(user, span=WEEK):
    changes.set_ticked(user, span, [item.key for item in Shopping.load(user, span).items], True)


def row(user, key, span=WEEK):
    shopping = Shopping.load(user, span)
    return next(item for item in (*shopping.items, *shopping.in_kitchen) if item.key == key)
