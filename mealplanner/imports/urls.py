from django.urls import path

from mealplanner.imports.views import collections, duplicates, pasting, review, runs

app_name = "imports"
urlpatterns = [
    path("", runs.home, name="home"),
    path("mine/", runs.personal, name="personal"),
    path("mine/pasted/", pasting.save, name="pasted"),
    path("mine/pasted/readings/", pasting.readings, name="pasted_readings"),
    path("<int:pk>/", runs.detail, name="run"),
    path("<int:pk>/columns/", runs.columns, name="columns"),
    path("<int:pk>/confirm/", runs.confirm, name="confirm"),
    path("<int:pk>/discard/", runs.discard, name="discard"),
    path("<int:pk>/undo/", runs.undo, name="undo"),
    path("<int:pk>/redo/", runs.redo, name="redo"),
    path("<int:pk>/never-offered/", runs.never_offered, name="never_offered"),
    path("<int:pk>/report/", runs.report, name="report"),
    path("collections/", collections.overview, name="collections"),
    path("collections/<int:pk>/", collections.detail, name="collection"),
    path("collections/<int:pk>/hide/", collections.set_hidden, {"hidden": True}, name="hide"),
    path("collections/<int:pk>/show/", collections.set_hidden, {"hidden": False}, name="show"),
    path("collections/<int:pk>/export/", collections.export, name="export"),
    path("collections/<int:pk>/recompute/", collections.recompute, name="recompute"),
    path("collections/<int:pk>/edit/", collections.edit, name="edit"),
    path("collections/edits/<int:pk>/undo/", collections.undo_edit, name="undo_edit"),
    path("collections/duplicates/", duplicates.overview, name="duplicates"),
    path("collections/duplicates/merge/", duplicates.merge, name="merge"),
    path("collections/duplicates/<int:pk>/undo/", duplicates.unmerge, name="unmerge"),
    path("review/", review.lines, name="review"),
    path("review/answer/", review.answer, name="answer"),
    path("review/preview/", review.preview, name="preview_answer"),
    path("review/remember/", review.remember, name="remember"),
    path("review/take-back/", review.take_back, name="take_back"),
    path("review/recipes/", review.notes, name="notes"),
]
