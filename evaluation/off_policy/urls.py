from django.urls import path

from evaluation.off_policy import views

app_name = "off_policy"
urlpatterns = [
    path("estimate/", views.estimate, name="estimate"),
    path("files/", views.on_files, name="files"),
]
