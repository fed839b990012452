from support.households import plan
from support.people import PRIVATE

TABLE = """
owner  GET   /cook/{being_cooked}/
owner  POST  /cook/{being_cooked}/eaten/
"""


def objects(people):
    return {
        "being_cooked": plan(people.owner, f"1 {PRIVATE}", title=f"{PRIVATE} stew", owner=people.owner).pk
    }
