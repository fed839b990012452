from django.urls import path

from evaluation.studies.views import mine, research

app_name = "studies"
urlpatterns = [
    path("", mine.mine, name="mine"),
    path("<int:pk>/agree/", mine.take_part, {"consent": True}, name="agree"),
    path("<int:pk>/stay/", mine.take_part, {"consent": False}, name="stay"),
    path("<int:pk>/withdraw/", mine.withdraw, name="withdraw"),
    path("questionnaires/<int:pk>/", mine.answer, name="answer"),
    path("research/", research.index, name="list"),
    path("research/<int:pk>/", research.results, name="results"),
    path("research/<int:pk>/answers.csv", research.export, name="export"),
    path("research/<int:pk>/new/", research.new, name="new"),
    path("research/questionnaires/<int:pk>/edit/", research.edit, name="edit"),
    path("research/questionnaires/<int:pk>/delete/", research.set_deleted, {"deleted": True}, name="delete"),
    path(
        "research/questionnaires/<int:pk>/restore/", research.set_deleted, {"deleted": False}, name="restore"
    ),
]
