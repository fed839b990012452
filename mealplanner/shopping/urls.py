from django.urls import URLPattern

app_name = "shopping"
urlpatterns: list[URLPattern] = []
