from django.urls import path

from mealplanner.operations import views

app_name = "operations"
urlpatterns = [
    path("healthz", views.health, name="health"),
    path("readyz", views.readiness, name="readiness"),
    path("metrics", views.Metrics.as_view(), name="metrics"),
    path("status/", views.status, name="status"),
]
