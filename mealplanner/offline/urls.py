from django.urls import path

from mealplanner.offline import views

app_name = "offline"
urlpatterns = [
    # A worker serves only what is below its own address.
    path("service-worker.js", views.worker, name="worker"),
    path("offline/", views.no_connection, name="no_connection"),
    path("offline/pages/", views.pages, name="pages"),
    path("offline/session/", views.session, name="session"),
]
