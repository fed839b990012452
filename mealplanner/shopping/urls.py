from django.urls import path

from mealplanner.plans.urls import under_shopping
from mealplanner.shopping.views import kitchen, lists, pantry

app_name = "shopping"
urlpatterns = [
    path("", lists.list_page, name="list"),
    path("change/", lists.change, name="change"),
    path("text/", lists.plain_text, name="text"),
    path("kitchen/", kitchen.kitchen_page, name="kitchen"),
    path("check/", kitchen.check_page, name="check"),
    path("pantry/", pantry.pantry, name="pantry"),
    *under_shopping,
]
