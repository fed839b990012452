from django.contrib.auth.decorators import login_not_required
from django.http import JsonResponse
from django.urls import path

app_name = "operations"
urlpatterns = [
    path("healthz", login_not_required(lambda request: JsonResponse({"status": "ok"})), name="health"),
    path("status/", lambda request: JsonResponse({}), name="status"),
]
