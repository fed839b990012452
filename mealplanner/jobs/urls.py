from django.urls import path

from mealplanner.jobs import queue, views

app_name = "jobs"
urlpatterns = [
    path("", views.job_list, name="list"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/cancel/", views.act, {"action": queue.cancel}, name="cancel"),
    path("<int:pk>/retry/", views.act, {"action": queue.retry}, name="retry"),
]
