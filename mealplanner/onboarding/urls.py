from django.urls import path

from mealplanner.onboarding import views

app_name = "onboarding"
urlpatterns = [
    path("", views.start, name="start"),
    path("avoid/", views.avoid, name="avoid"),
    path("table/", views.table, name="table"),
    path("cooking/", views.cooking, name="cooking"),
    path("taste/", views.taste, name="taste"),
    path("finish/", views.finish, name="finish"),
]
