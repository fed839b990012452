from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.cautions import cautions, is_older_dash
from mealplanner.diets.editing import add_to_diet, lately_dropped, undo_change
from mealplanner.diets.eligibility import unverifiable
from mealplanner.diets.forms import AvoidForm, BaseForm, CookingForm, ReferenceForm, rule_forms
from mealplanner.diets.models import DietVersion
from mealplanner.diets.own_brands import BrandNote, brands_of, most_in_the_way, set_own_brand
from mealplanner.diets.presets import PRESETS
from mealplanner.diets.reference_intakes import SOURCE, SOURCE_URL, reference_intakes
from mealplanner.diets.rules import DietError
from mealplanner.diets.store import current_version
from mealplanner.diets.targets import TargetsForm
from mealplanner.diets.telling import tell
from mealplanner.measures import ALLERGEN_LABELS, COOKING_LOSSES
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.exclusions import allergen_words, product_name
from mealplanner.web.actions import given, next_url, undo_tag

_SAVED = "Diet saved. It applies from today."
_PRODUCTS_SHOWN = 8


@require_http_methods(["GET", "POST"])
@never_cache
def edit(request: UserRequest) -> HttpResponse:
    user, data = request.user, request.POST if request.method == "POST" else None
    base, problem = BaseForm(user, data), ""
    rules = rule_forms(user, base.version.diet.rules, data)
    avoid, cooking = AvoidForm(base.version, data), CookingForm(base.version, data)
    reference = ReferenceForm(base.version, data)
    if all(form.is_valid() for form in (rules, avoid, cooking, reference)):
        try:
            saved = base.save(
                rules=rules.rules(), **avoid.cleaned_data, **cooking.cleaned_data, **reference.changes()
            )
        except DietError as error:  # too many, with those that were added elsewhere
            problem = str(error)
        else:
            onwards = next_url(request, "")
            if saved.changed or saved.notes or not onwards:
                tell(request, saved, _SAVED)
            return redirect(onwards or "diets:edit")
    version, catalogue = current_version(user), current_catalogue()
    hidden = unverifiable(catalogue, version.exclusions) & catalogue.visible_to(user.pk)
    context = {
        "base": base,
        "problem": problem,
        "rules": rules,
        "avoid": avoid,
        "cooking": cooking,
        "reference": reference,
        "intakes": reference_intakes(version),
        "source": {"name": SOURCE, "url": SOURCE_URL},
        "cooking_losses": COOKING_LOSSES,
        "preset": PRESETS.get(version.preset),
        "unverifiable": int(hidden.sum()),
        "dropped": [(allergen_words([name]), day) for name, day in lately_dropped(user, version).items()],
        "own_brands": [BrandNote(*brand) for brand in sorted(brands_of(version))],
        "in_the_way": most_in_the_way(catalogue, user.pk, version.exclusions, _PRODUCTS_SHOWN),
        "cautions": list(dict.fromkeys(cautions(version, user.energy_unit))),
        "is_older_dash": is_older_dash(version),
    }
    return render(request, "diets/edit.html", context)


@require_POST
def exclude(request: UserRequest) -> HttpResponse:
    """A tick is saved as it is made, so that no way off the page can lose it."""
    names = request.POST.getlist("exclude")
    if not names or not ALLERGEN_LABELS.keys() >= set(names):
        raise BadRequest(f"Exclude any of: {', '.join(ALLERGEN_LABELS)}.")
    add_to_diet(request.user, exclude=names)
    return HttpResponse(status=204)


@require_http_methods(["GET", "POST"])
@never_cache
def preset(request: UserRequest) -> HttpResponse:
    form = TargetsForm(request.user, request.POST if request.method == "POST" else None)
    if saved := form.try_to_save():
        tell(request, saved, _SAVED)
        return redirect("diets:edit")
    return render(request, "diets/preset.html", {"form": form, "base": form.base})


@require_POST
def preview(request: UserRequest) -> HttpResponse:
    """A POST, so that nobody's weight ends up in an access log. Nothing is stored."""
    return render(request, "diets/targets.html#preview", TargetsForm(request.user, request.POST).preview())


@require_POST
def dislikes(request: UserRequest) -> HttpResponse:
    """How what is being typed would be understood. Nothing is stored."""
    form = AvoidForm(current_version(request.user), request.POST)
    return render(request, "diets/dislikes.html#understood", {"avoid": form})


@require_POST
def restore(request: UserRequest, pk: int) -> HttpResponse:
    earlier, back = get_object_or_404(DietVersion, user=request.user, pk=pk), next_url(request, "")
    try:
        saved = undo_change(request.user, earlier)
    except DietError as error:
        messages.error(request, f"That change cannot be undone. {error}")
    else:
        tell(request, saved, "That change is undone." if saved.changed else "Nothing was left to undo.", back)
    return redirect(back or "diets:edit")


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
