from django.urls import path

from mealplanner.diets import views

app_name = "diets"
urlpatterns = [
    path("", views.edit, name="edit"),
    path("preset/", views.preset, name="preset"),
    path("preview/", views.preview, name="preview"),
    path("exclude/", views.exclude, name="exclude"),
    path("dislikes/", views.dislikes, name="dislikes"),
    path("own-brand/", views.own_brand, name="own_brand"),
    path("versions/<int:pk>/restore/", views.restore, name="restore"),
]
