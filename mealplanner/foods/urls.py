from django.urls import path

from mealplanner.foods.pages import personal_views, views

app_name = "foods"
urlpatterns = [
    path("", views.food_list, name="list"),
    path("new/", views.edit, name="new"),
    path("food/<slug:key>/", views.edit, name="edit"),
    path("food/<slug:key>/remove/", views.set_removed, {"removed": True}, name="remove"),
    path("food/<slug:key>/restore/", views.set_removed, {"removed": False}, name="restore"),
    path("names/", views.names, name="names"),
    path("names/remember/", views.remember, name="remember"),
    path("names/<int:id>/forget/", views.forget, name="forget"),
    path("load/", views.load, name="load"),
    path("mine/", personal_views.food_list, name="mine"),
    path("mine/new/", personal_views.edit, name="mine_new"),
    path("mine/<int:pk>/", personal_views.edit, name="mine_edit"),
    path("mine/<int:pk>/remove/", personal_views.set_removed, {"removed": True}, name="mine_remove"),
    path("mine/<int:pk>/restore/", personal_views.set_removed, {"removed": False}, name="mine_restore"),
]
