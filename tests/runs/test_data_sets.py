import io
import json

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from support.kitchen import make_recipe

from evaluation.runs import data_sets
from evaluation.runs.data_files import read_data
from recommender import feedback


def test_an_upload_keeps_its_test_file_measures_tags_and_lines(researcher):
    texts = {
        "ratings": "user,item,kind\n1,7,eat\n2,8,print\n",
        "test": "user,item\n1,8\n",
        "recipes": "recipe_id,ingredients,calories,tags\n7,2 Eggs,300,easy\n8,rice,,\n",
    }
    files = {role: SimpleUploadedFile(f"{role}.csv", text.encode()) for role, text in texts.items()}
    data = data_sets.data_of(data_sets.upload(researcher, zeta="eaten=3", **files))
    assert (data.log.values.tolist(), data.test.items.tolist(), data.has_ratings) == ([3, 4], [1], False)
    assert (data.items.tags, data.lines) == ([["easy"], []], [["2 Eggs"], ["rice"]])
    np.testing.assert_equal(data.items.measures, {"energy_kcal": [300, np.nan]})


def test_a_snapshot_folds_by_its_own_zeta_and_keeps_allergens(owner):
    recipes = [make_recipe("Dish", [line]) for line in ("2 eggs", "1 cup blorp", "100 g rice", "1 onion")]
    for recipe in recipes[:2]:
        feedback.set_plan_counts(owner.pk, recipe.pk, planned=1, eaten=1)
    feedback.rate(owner.pk, recipes[1].pk, 2)
    feedback.record(owner.pk, recipes[2].pk, "print")
    feedback.record(owner.pk, recipes[3].pk, "dismiss")
    data = data_sets.data_of(data_sets.snapshot(zeta={"eaten": 5, "dismissed": None}))
    assert (data.ratings.values.tolist(), data.allergens) == ([5, 2, 4], [["egg"], None, []])
    assert data.items.measures["energy_kcal"][0] > 0


def test_a_file_of_the_last_release_opens_with_the_same_hash(db):
    texts = {"user_ids": [1], "item_ids": [7], "feature_names": ["rice"], "titles": ["Pilaf"]}
    encoded = json.dumps(texts | {"simulated": False, "notes": []}).encode()
    arrays = {"users": [0], "items": [0], "values": [4.0], "feature_columns": [0], "feature_starts": [0, 1]}
    content = io.BytesIO()
    np.savez(content, texts=np.frombuffer(encoded, dtype=np.uint8), **arrays)
    data = read_data(default_storage.save("offline/old.npz", ContentFile(content.getvalue())))
    assert (data.hash[:16], data.has_ratings, data.test) == ("76fcbcb16a185a50", True, None)
