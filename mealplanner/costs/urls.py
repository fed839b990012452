from django.urls import path

from mealplanner.costs import views

app_name = "costs"
urlpatterns = [
    path("", views.prices, name="prices"),
    path("<str:key>/", views.food, name="food"),
]
