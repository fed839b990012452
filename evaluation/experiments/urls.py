from django.urls import path

from evaluation.experiments.views import dashboard, designing, selection

app_name = "experiments"
urlpatterns = [
    path("", designing.index, name="list"),
    path("new/", designing.edit, name="new"),
    path("estimate/", designing.estimate, name="estimate"),
    path("model-selection/", selection.over_all, name="selection"),
    path("<int:pk>/", dashboard.detail, name="detail"),
    path("<int:pk>/update/", dashboard.update, name="update"),
    path("<int:pk>/progress/", dashboard.progress, name="progress"),
    path("<int:pk>/export/<slug:file>.<slug:kind>", dashboard.export, name="export"),
    path("<int:pk>/design/", designing.overview, name="design"),
    path("<int:pk>/edit/", designing.edit, name="edit"),
    path("<int:copy_of>/copy/", designing.edit, name="copy"),
    *(path(f"<int:pk>/{name}/", designing.step, {"name": name}, name=name) for name in designing.STEP_NAMES),
    path("<int:pk>/promote/", designing.promote, name="promote"),
    path("<int:pk>/undo-promotion/", designing.undo_promotion, name="undo_promotion"),
    path("<int:pk>/offline/", selection.for_experiment, name="offline"),
    path("<int:pk>/offline/evaluate/", selection.evaluate, name="evaluate"),
]
