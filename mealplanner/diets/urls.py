from django.urls import URLPattern

app_name = "diets"
urlpatterns: list[URLPattern] = []
