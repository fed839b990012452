from django.urls import path

from mealplanner.weeks.views import offers, settings, week

app_name = "weeks"
urlpatterns = [
    path("", week.week_page, name="current"),
    path("<date:date>/", week.week_page, name="week"),
    path("<date:date>/change/", week.change_week, name="change"),
    path("waiting/", week.waiting, name="waiting"),
    path("favourites/", week.shelf, {"name": "favourites"}, name="favourites"),
    path("favourites/<int:pk>/", week.favourite, name="favourite"),
    path("recents/", week.shelf, {"name": "recents"}, name="recents"),
    path("offers/<int:pk>/", offers.offer_page, name="offer"),
    path("changes/<int:pk>/undo/", offers.undo, {"home": "weeks:current"}, name="undo"),
    path("settings/", settings.habits_page, name="habits"),
    path("calendar/", settings.calendar_page, name="calendar"),
    path("calendar/<slug:secret>.ics", settings.feed, name="feed"),
]
