from django.urls import include, path

from mealplanner.plans.views import cooking, freezer, notices, sharing

# These were released under the shopping list's address and namespace, and answer to both names.
under_shopping = [
    path("cooking/<int:pk>/", cooking.cooking_page, name="cooking"),
    path("cooking/<int:pk>/leftovers/<int:leftover>/drop/", cooking.drop_leftover, name="drop_leftover"),
    path("share/", sharing.share_days, name="share_days"),
    path("share/undo/", sharing.undo_sharing, name="undo_sharing"),
]

app_name = "plans"
urlpatterns = [
    path("shopping/", include(under_shopping)),
    path("freezer/", freezer.freezer_page, name="freezer"),
    path("freezer/<int:pk>/", freezer.change_spare, name="change_spare"),
    path("notices/", notices.answer_notices, name="notices"),
]
