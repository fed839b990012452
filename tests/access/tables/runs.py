from django.core.files.uploadedfile import SimpleUploadedFile
from support.ratings import csv_of, random_data

from evaluation.runs import data_sets, runner
from evaluation.runs.models import Run

TABLE = """
researcher  GET         /research/offline/
researcher  POST        /research/offline/study/
researcher  GET,POST    /research/offline/runs/new/
researcher  GET         /research/offline/runs/{run}/
researcher  GET         /research/offline/runs/{run}/export.csv
researcher  POST        /research/offline/runs/{run}/repeat/
researcher  POST        /research/offline/runs/{run}/delete/
researcher  POST        /research/offline/runs/{run}/restore/
researcher  GET         /research/offline/compare/?run={run}&run={other_run}
researcher  GET         /research/offline/compare/export.csv?run={run}&run={other_run}
researcher  GET,POST    /research/offline/tracking/
researcher  GET         /research/offline/tracking/export.svg
researcher  GET,POST    /research/offline/data-sets/
researcher  GET         /research/offline/data-sets/{data_set}/
researcher  GET         /research/offline/data-sets/{snapshot}/
researcher  GET         /research/offline/data-sets/{data_set}/export.svg
researcher  POST        /research/offline/data-sets/{data_set}/delete/
researcher  POST        /research/offline/data-sets/{data_set}/restore/
researcher  GET,POST    /api/v1/offline/data-sets/
researcher  GET,DELETE  /api/v1/offline/data-sets/{data_set}/
researcher  GET,POST    /api/v1/offline/runs/
researcher  GET,DELETE  /api/v1/offline/runs/{run}/
researcher  POST        /api/v1/offline/runs/{run}/cancel/
researcher  GET         /api/v1/offline/runs/{run}/export/json/
researcher  POST        /api/v1/offline/runs/{run}/repeat/
"""


def objects(people):
    ratings, recipes = (SimpleUploadedFile("file.csv", text.encode()) for text in csv_of(random_data()))
    data_set = data_sets.upload(people.researcher, ratings=ratings, recipes=recipes)
    runs = [
        runner.start_run(data_set, "loo-rating", [spec], owner=people.researcher) for spec in ("cb", "cf")
    ]
    Run.objects.filter(pk=runner.start_run(data_set, "replay", ["popular"], owner=None).pk).update(
        tracking=True
    )
    snapshot = data_sets.snapshot(people.researcher, "Now")
    return {"data_set": data_set.pk, "snapshot": snapshot.pk, "run": runs[0].pk, "other_run": runs[1].pk}
