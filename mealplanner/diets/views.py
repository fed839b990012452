from django.contrib import messages
from django.core.exceptions import BadRequest
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.eligibility import unverifiable
from mealplanner.diets.forms import AvoidForm, CookingForm, rule_forms
from mealplanner.diets.models import DietVersion
from mealplanner.diets.own_brands import set_own_brand
from mealplanner.diets.presets import LOWEST_KCAL, PRESETS
from mealplanner.diets.rules import DietError
from mealplanner.diets.store import change_diet, current_version
from mealplanner.diets.targets import TargetsForm
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.exclusions import allergen_words, product_name
from mealplanner.web.actions import given, next_url, undo_tag


def _saved(request: UserRequest, replaced_pk: int | None) -> HttpResponse:
    undo = f"undo:{reverse('diets:restore', args=[replaced_pk])}" if replaced_pk else ""
    messages.success(request, "Diet saved. It applies from today.", extra_tags=undo)
    return redirect("diets:edit")


@require_http_methods(["GET", "POST"])
def edit(request: UserRequest) -> HttpResponse:
    user, version = request.user, current_version(request.user)
    data = request.POST if request.method == "POST" else None
    rules = rule_forms(user, version.diet.rules, data)
    avoid, cooking = AvoidForm(version, data), CookingForm(version, data)
    if rules.is_valid() and avoid.is_valid() and cooking.is_valid():
        change_diet(user, rules=rules.rules(), **avoid.cleaned_data, **cooking.cleaned_data)
        return _saved(request, version.pk)
    catalogue = current_catalogue()
    daily_energy = [rule for rule in version.diet.rules if (rule.measure, rule.per) == ("energy_kcal", "day")]
    context = {
        "rules": rules,
        "avoid": avoid,
        "cooking": cooking,
        "preset": PRESETS.get(version.preset),
        "unverifiable": int((unverifiable(catalogue, version.exclude) & catalogue.visible_to(user.pk)).sum()),
        "very_low_energy": any(rule.max is not None and rule.max < LOWEST_KCAL for rule in daily_energy),
        "needs_dairy": "milk" in version.exclude
        and any(rule.measure == "dairy_units" and rule.min for rule in version.diet.rules),
        "lowest_kcal": LOWEST_KCAL,
    }
    return render(request, "diets/edit.html", context)


@require_http_methods(["GET", "POST"])
def preset(request: UserRequest) -> HttpResponse:
    form = TargetsForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        replaced_pk = current_version(request.user).pk
        form.save()
        return _saved(request, replaced_pk)
    return render(request, "diets/preset.html", {"form": form})


@require_POST
def preview(request: UserRequest) -> HttpResponse:
    """A POST, so that nobody's weight ends up in an access log. Nothing is stored."""
    return render(request, "diets/targets.html#preview", TargetsForm(request.user, request.POST).preview())


@require_POST
def restore(request: UserRequest, pk: int) -> HttpResponse:
    earlier = get_object_or_404(DietVersion, user=request.user, pk=pk)
    change_diet(request.user, **model_to_dict(earlier, exclude=["id", "user", "created_at", "starts_on"]))
    messages.success(request, "Your earlier diet is back.")
    return redirect("diets:edit")


@require_POST
def own_brand(request: UserRequest) -> HttpResponse:
    product, allergen, free = (given(request, name) for name in ("product", "allergen", "free"))
    if free not in ("0", "1"):
        raise BadRequest("Say whether your brand is free of it: “free” is 1 or 0.")
    back = next_url(request, reverse("diets:edit"))
    try:
        changed = set_own_brand(request.user, (product, allergen), free=free == "1")
    except DietError as error:
        messages.error(request, str(error))
        return redirect(back)
    name, held = product_name(product), allergen_words([allergen])
    if free == "1":
        words = f"Your brand of {name} counts as free of {held}. Check the label whenever you buy it."
    else:
        words = f"Your brand of {name} no longer counts as free of {held}."
    undo = undo_tag("diets:own_brand", product=product, allergen=allergen, free=1 - int(free), next=back)
    messages.success(request, words, extra_tags=undo if changed else "")
    return redirect(back)
