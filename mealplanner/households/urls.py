from django.urls import path

from mealplanner.households import eater_views, views

app_name = "households"
urlpatterns = [
    path("", views.home, name="home"),
    path("invitations/", views.invite, name="invite"),
    path("invitations/<int:pk>/revoke/", views.revoke, {"revoked": True}, name="revoke"),
    path("invitations/<int:pk>/reinstate/", views.revoke, {"revoked": False}, name="reinstate"),
    path("join/<slug:secret>/", views.join, name="join"),
    path("members/<int:pk>/remove/", views.remove, name="remove"),
    path("members/<int:pk>/readmit/", views.readmit, name="readmit"),
    path("eaters/new/", eater_views.edit, name="add_eater"),
    path("eaters/<int:pk>/", eater_views.edit, name="eater"),
    path("eaters/<int:pk>/exclude/", eater_views.exclude_again, name="exclude_again"),
    path("eaters/<int:pk>/remove/", eater_views.remove, name="remove_eater"),
    path("eaters/<int:pk>/restore/", eater_views.restore, name="restore_eater"),
    path("eaters/<int:pk>/merge/", eater_views.merge, name="merge_eater"),
]
