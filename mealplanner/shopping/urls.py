from django.urls import path

from mealplanner.shopping.views import cooking, lists, pantry, sharing

app_name = "shopping"
urlpatterns = [
    path("", lists.list_page, name="list"),
    path("change/", lists.change, name="change"),
    path("text/", lists.plain_text, name="text"),
    path("pantry/", pantry.pantry, name="pantry"),
    path("cooking/<int:pk>/", cooking.cooking_page, name="cooking"),
    path("cooking/<int:pk>/leftovers/<int:leftover>/drop/", cooking.drop_leftover, name="drop_leftover"),
    path("share/", sharing.share_days, name="share_days"),
    path("share/undo/", sharing.undo_sharing, name="undo_sharing"),
]
