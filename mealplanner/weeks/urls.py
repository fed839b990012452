from django.urls import URLPattern

app_name = "weeks"
urlpatterns: list[URLPattern] = []
