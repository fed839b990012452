from django.urls import path

from mealplanner.cookmode import views

app_name = "cookmode"
urlpatterns = [
    path("<int:pk>/", views.cook, name="cook"),
    path("<int:pk>/eaten/", views.eaten, name="eaten"),
]
