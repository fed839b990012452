from support.people import PRIVATE

from mealplanner.diary import notes, records

TABLE = """
public     GET        /manifest.webmanifest
signed-in  GET        /diary/
signed-in  GET        /diary/summary/
signed-in  GET        /diary/record/
signed-in  GET,POST   /diary/gaps/iron_mg/
signed-in  GET        /diary/{day}/
signed-in  POST       /diary/{day}/as-planned/
signed-in  POST       /diary/{day}/weight/  {"weight": "70", "unit": "kg"}
signed-in  GET,POST   /diary/{day}/add/
signed-in  GET,POST   /diary/{day}/add/label/?like={label}
signed-in  GET,POST   /diary/{day}/add/calories/
signed-in  GET,POST   /diary/{day}/add/barcode/?code=96385074&like={label}
signed-in  GET,POST   /diary/{day}/plan/barcode/
owner      POST       /diary/{day}/labels/{label}/forget/
owner      POST       /diary/entries/{off_plan}/mark/  {"status": "skipped"}
owner      POST       /diary/entries/{off_plan}/amount/  {"amount": "2", "unit": "servings"}
owner      POST       /diary/entries/{off_plan}/remove/
owner      POST       /diary/entries/{off_plan}/note/
owner      DELETE     /api/v1/entries/{off_plan}/correction/
signed-in  POST       /diary/undo/0123/
owner      POST       /api/v1/days/{day}/off-plan/  {"meal": "snack", "packaged_food": {label}, "grams": 9}
signed-in  POST       /api/v1/days/{day}/as-planned/
signed-in  GET,POST   /api/v1/packaged-foods/
owner      GET,PUT,DELETE /api/v1/packaged-foods/{label}/
owner      GET,POST   /api/v1/barcodes/96385074/
signed-in  GET        /api/v1/weights/
owner      GET        /api/v1/weights/{day}/
signed-in  PUT,DELETE /api/v1/weights/{day}/  {"kilograms": 70}
signed-in  GET        /api/v1/summary/
signed-in  GET        /api/v1/summary/export.csv
signed-in  GET        /api/v1/summary/days.csv
signed-in  POST       /diary/{day}/note/  {"text": "Tired"}
signed-in  GET,PUT    /api/v1/days/{day}/note/  {"text": "Tired"}
"""


def objects(people):
    owner = people.owner
    records.set_weight(owner, owner.today(), 70)
    notes.write_note(owner, owner.today(), f"{PRIVATE} note")
    label, _ = records.remember_label(
        owner, {"name": f"{PRIVATE} bar", "per": "100g", "energy_kcal": 90, "barcode": "00000096385074"}
    )
    entry = records.eat_packaged(records.Occasion(owner, owner.today(), "snack"), label, grams=40)
    return {"label": label.pk, "off_plan": entry.pk}
