from django.urls import path

from mealplanner.households import views

app_name = "households"
urlpatterns = [
    path("", views.home, name="home"),
    path("invitations/", views.invite, name="invite"),
    path("invitations/<int:pk>/revoke/", views.revoke, {"revoked": True}, name="revoke"),
    path("invitations/<int:pk>/reinstate/", views.revoke, {"revoked": False}, name="reinstate"),
    path("join/<slug:secret>/", views.join, name="join"),
    path("members/<int:pk>/remove/", views.remove, name="remove"),
    path("members/<int:pk>/readmit/", views.readmit, name="readmit"),
]
