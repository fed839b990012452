from django.urls import path

from evaluation.runs.models import DataSet, Run
from evaluation.runs.views import across, data_sets, runs, shared

app_name = "runs"
urlpatterns = [
    path("", runs.home, name="home"),
    path("study/", runs.study, name="study"),
    path("runs/new/", runs.new, name="new"),
    path("runs/<int:pk>/", runs.detail, name="run"),
    path("runs/<int:pk>/export.<slug:kind>", runs.export, name="export"),
    path("runs/<int:pk>/repeat/", runs.repeat, name="repeat"),
    path("runs/<int:pk>/delete/", shared.delete, {"model": Run}, name="delete_run"),
    path("runs/<int:pk>/restore/", shared.restore, {"model": Run}, name="restore_run"),
    path("compare/", across.compare, name="compare"),
    path("compare/export.<slug:kind>", across.compare, name="export_comparison"),
    path("tracking/", across.over_time, name="tracking"),
    path("tracking/export.svg", across.export_tracking, name="export_tracking"),
    path("data-sets/", data_sets.index, name="data_sets"),
    path("data-sets/<int:pk>/", data_sets.detail, name="data_set"),
    path("data-sets/<int:pk>/export.svg", data_sets.export, name="export_data_set"),
    path("data-sets/<int:pk>/delete/", shared.delete, {"model": DataSet}, name="delete_data_set"),
    path("data-sets/<int:pk>/restore/", shared.restore, {"model": DataSet}, name="restore_data_set"),
]
