from django.urls import path

from mealplanner.panel.views import algorithm, browse, making, planner, taste

app_name = "panel"
urlpatterns = [
    path("", planner.day_page, name="today"),
    path("days/", planner.go_to_day, name="go_to_day"),
    path("days/<date:date>/", planner.day_page, name="day"),
    path("days/<date:date>/change/", planner.change_day, name="change"),
    path("planner/tree/", browse.tree, name="tree"),
    path("planner/search/", browse.search_results, name="search"),
    path("planner/foods/", browse.foods, name="foods"),
    path("make/", making.make_page, name="make"),
    path("taste/", taste.taste_page, name="taste"),
    path("taste/correct/", taste.correct, name="correct_taste"),
    path("taste/undo/", taste.undo_correction, name="undo_taste"),
    path("taste/dismissed/", taste.set_dismissed, name="set_dismissed"),
    path("recommender/", algorithm.recommender_page, name="recommender"),
    path("recommender/retrain/", algorithm.retrain, name="retrain"),
]
