"""The recipe that an address names."""

from django.shortcuts import get_object_or_404

from mealplanner.accounts.requests import UserRequest
from mealplanner.recipes.models import Recipe


def readable_or_404(request: UserRequest, pk: int) -> Recipe:
    return get_object_or_404(Recipe.objects.readable_by(request.user.pk).select_related("collection"), pk=pk)
