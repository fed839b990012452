from django.apps import AppConfig
from django.urls import register_converter

from mealplanner.web.dates import DateConverter

register_converter(DateConverter, "date")


class WebConfig(AppConfig):
    name = "mealplanner.web"
