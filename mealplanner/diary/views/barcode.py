"""Adding a product by its barcode, to the diary or to a plan."""

import datetime as dt
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.requests import UserRequest
from mealplanner.diary import scanned
from mealplanner.diary.barcode_photos import barcode_in
from mealplanner.diary.forms import LabelForm, ProductForm
from mealplanner.diary.records import Occasion
from mealplanner.diary.views import adding, label
from mealplanner.diary.views.day import day_url
from mealplanner.diets.store import current_version
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged import barcodes, open_food_facts
from mealplanner.foods.packaged.products import NoProduct, Product, find_product
from mealplanner.foods.pages.personal_forms import wanted_nutrients
from mealplanner.foods.pages.wording import allergens_in_words
from mealplanner.measures import MEASURE_BY_KEY
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Change, Entry
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.web.limits import seconds_to_wait, too_many


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def scan(request: UserRequest, date: dt.date, planned: bool = False) -> HttpResponse:
    page = _Page(request, date, planned)
    typed = request.GET.get("code", "").strip()
    try:
        if request.method == "POST" and not typed:
            return page.read_photo()
        barcode = barcodes.read_barcode(typed) if typed else ""
    except barcodes.BarcodeError as error:
        return page.show("scan", typed=typed, problem=str(error))
    if not barcode:
        return page.show("scan")
    # A label that is sent is taken as it is, whatever another site says by now.
    if "per" in request.POST:
        return page.ask_for_label(barcode, None)
    found = find_product(request.user, barcode)
    if isinstance(found, NoProduct) or "correct" in request.GET:
        return page.ask_for_label(barcode, found)
    return page.offer(barcode, found)


class _Page:
    def __init__(self, request: UserRequest, date: dt.date, planned: bool) -> None:
        self.request, self.user, self.date, self.planned = request, request.user, date, planned
        self.meal = adding.initial(request)["meal"]
        self.back = reverse("panel:day", args=[date]) if planned else day_url(date)

    def show(self, step: str, **context: Any) -> HttpResponse:
        shared = {"date": self.date, "meal": self.meal, "planned": self.planned, "back": self.back}
        asks = {"asks_open_food_facts": open_food_facts.is_on()}
        return render(self.request, f"diary/barcode_{step}.html", shared | asks | context)

    def read_photo(self) -> HttpResponse:
        if seconds := seconds_to_wait(self.request, "barcode_photos"):
            return too_many(self.request, seconds, "That was a lot of photos.")
        if "photo" not in self.request.FILES:
            raise barcodes.BarcodeError("Take a photo of the barcode, or type its number.")
        photo: Any = self.request.FILES["photo"]
        query = {"meal": self.meal, "code": barcodes.printed(barcode_in(photo))}
        return redirect(f"{self.request.path}?{urlencode(query)}")

    def offer(self, barcode: str, product: Product) -> HttpResponse:
        portions = scanned.portions(product, self.user)
        unit = "g" if product.as_label.label.basis_grams else "servings"
        form = ProductForm(
            self.user, adding.posted(self.request), initial=adding.initial(self.request) | {"unit": unit}
        )

        def add(occasion: Occasion, change: Change) -> Entry:
            return scanned.add(occasion, product, self.planned, **form.portion())

        if done := adding.submit(self.request, self.date, form, add, self.back):
            return done
        day = load_day(self.user, self.date, with_recipes=False)
        nutrition = portions[0].nutrition
        wanted = wanted_nutrients(rule.measure for rule in current_version(self.user).diet.rules)
        return self.show(
            "product",
            form=form,
            code=barcodes.printed(barcode),
            product=product,
            portions=portions,
            figures=[(measure, nutrition[measure]) for measure in wanted],
            left_out=[MEASURE_BY_KEY[measure].noun for measure in product.left_out],
            allergens=allergens_in_words(product.food),
            warning=Exclusions.of(day.exclude).warning(product.food.findings),
        )

    def ask_for_label(self, barcode: str, found: Product | NoProduct | None) -> HttpResponse:
        """`found` is None for a label that has been sent."""
        initial, posted = label.initial(self.request), None
        if isinstance(found, Product):
            initial |= LabelForm.filled_from(found.as_label)
            copied = found.credit == open_food_facts.CREDIT
        elif found:
            initial.setdefault("name", found.name)
            copied = False
        else:
            posted = self.request.POST.copy()
            posted["barcode"], copied = barcode, "copied" in posted
        form = LabelForm(self.user, posted, initial=initial)
        form.fields["amount"].label = "Amount" if self.planned else "You had"

        def add(occasion: Occasion, change: Change) -> Entry:
            credit = {"credit": open_food_facts.CREDIT} if copied else {}
            own = label.remember(self.user, form.cleaned_data | credit, change)
            return scanned.add(occasion, Product("own_label", own.food, own), self.planned, **form.portion())

        return adding.submit(self.request, self.date, form, add, self.back) or self.show(
            "label",
            form=form,
            code=barcodes.printed(barcode),
            missing=found if isinstance(found, NoProduct) else None,
            copied=copied,
            not_added=self.request.method == "POST" and not form.is_bound,
            without_barcode=PackagedFood.objects.of(self.user.pk).filter(barcode="").only("name"),
        )
