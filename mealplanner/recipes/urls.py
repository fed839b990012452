from django.urls import path

from mealplanner.recipes.views import browse, doubts, photos, read, write

app_name = "recipes"
urlpatterns = [
    path("", browse.browse, name="list"),
    path("new/", write.edit, name="new"),
    path("readings/", write.readings, name="readings"),
    path("foods/", write.foods, name="foods"),
    path("parts/", write.parts, name="parts"),
    path("<int:pk>/", read.detail, name="detail"),
    path("<int:pk>/scaled/", read.scaled, name="scaled"),
    path("<int:pk>/print/", read.print_view, name="print"),
    path("<int:pk>/similar/", read.similar, name="similar"),
    path("<int:pk>/photo/", read.photo, name="photo"),
    path("<int:pk>/photo/add/", photos.add, name="add_photo"),
    path("<int:pk>/photo/remove/", photos.remove, name="remove_photo"),
    path("<int:pk>/photo/undo/<int:change>/", photos.undo, name="undo_photo"),
    path("own-photos/<int:pk>/", read.own_photo, name="own_photo"),
    path("<int:pk>/rate/", read.rate, name="rate"),
    path("<int:pk>/edit/", write.edit, name="edit"),
    path("<int:pk>/readings/", write.readings, name="readings"),
    path("<int:pk>/correct/", write.correct, name="correct"),
    path("<int:pk>/settle/", doubts.settle, name="settle"),
    path("<int:pk>/copy/", write.copy, name="copy"),
    path("<int:pk>/delete/", write.delete, name="delete"),
    path("<int:pk>/restore/", write.restore, name="restore"),
]
