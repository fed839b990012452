from django.urls import URLPattern

app_name = "foods"
urlpatterns: list[URLPattern] = []
