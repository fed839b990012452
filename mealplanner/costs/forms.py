"""The forms save only what was changed on the page, so two housemates can edit at once."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.costs import changes, wording
from mealplanner.costs.currencies import currencies
from mealplanner.costs.own import LOOSE, MONTHS
from mealplanner.costs.shop import Shop
from mealplanner.costs.typed import Amount, read_price, read_quantity
from mealplanner.foods.food import Food
from mealplanner.plans.locks import plans_locked
from mealplanner.plans.models import Change

_LOOSE_WORDS = ("loose", "by weight", "loose, by weight")
_FREEZES = {"": None, "yes": True, "no": False}


class _MergingForm(forms.Form):
    """`shown` holds what the page's fields said when it was made."""

    shown = forms.CharField(widget=forms.HiddenInput, required=False, max_length=2000)

    def __init__(self, user: User, data: Mapping[str, str] | None = None) -> None:
        self.user, self.shop = user, Shop.of(user)
        texts = self.texts(self.shop)
        super().__init__(data and dict(data.items()), initial={**texts, "shown": json.dumps(texts)})

    def texts(self, shop: Shop) -> dict[str, str]:
        raise NotImplementedError

    def write(self, edited: set[str]) -> Change:
        raise NotImplementedError

    def save(self) -> Change | None:
        """None if it was refused. The form then says why, and still holds what was typed."""
        if not self.is_valid():
            return None
        try:
            with plans_locked(self.user.pk):
                self.shop = Shop.of(self.user)
                return self.write(self._edited())
        except ValidationError as refusal:
            self.add_error(None, refusal)
            return None

    def _edited(self) -> set[str]:
        now = self.texts(self.shop)
        try:
            shown = now | json.loads(self.cleaned_data["shown"])
        except (ValueError, TypeError, RecursionError):
            shown = now
        typed = {name: self.data.get(name, shown[name]).strip() for name in now if name in self.fields}
        edited = {name for name, text in typed.items() if text != shown[name]}
        clashes = {
            name: f"Someone has changed this to “{now[name] or 'the estimate'}” since you opened the page."
            for name in edited
            if now[name] not in (shown[name], typed[name])
        }
        if "price" in edited and now["currency"] != shown["currency"]:
            clashes["price"] = (
                f"Someone has changed the currency to {now['currency']} since you opened the page."
            )
        if clashes:
            theirs = {name: now[name] for name in typed.keys() - edited}
            self.data |= {**theirs, "shown": json.dumps(now)}  # type: ignore[operator]
            raise ValidationError(
                {name: f"{text} Save again to use yours." for name, text in clashes.items()}
            )
        return edited


def _currency_choices() -> list[tuple[str, str]]:
    return [(each.code, f"{each.name} ({each.symbol})") for each in currencies().values()]


class MarketForm(_MergingForm):
    currency = forms.ChoiceField(choices=_currency_choices)
    level = forms.IntegerField(
        label="Price level, in per cent",
        help_text="100 is an ordinary supermarket. Try 80 for a discounter, or 130 for dear shops.",
    )
    keep_figures = forms.BooleanField(
        widget=forms.CheckboxInput({"value": "on"}),
        required=False,
        label="My own prices were in the new currency all along: keep their figures",
    )

    def texts(self, shop: Shop) -> dict[str, str]:
        return {"currency": shop.currency, "level": str(shop.level)}

    def write(self, edited: set[str]) -> Change:
        return changes.set_market(
            self.user, **{name: self.cleaned_data[name] for name in {*edited, "keep_figures"}}
        )


class FoodForm(_MergingForm):
    pack = forms.CharField(label="Pack", required=False, max_length=30)
    price = forms.CharField(required=False, max_length=20, widget=forms.TextInput({"inputmode": "decimal"}))
    price_for = forms.CharField(label="For how much", required=False, max_length=30)
    keeps_days = forms.IntegerField(label="Days from the shop", required=False, min_value=1, max_value=3650)
    opened_days = forms.IntegerField(label="Days once opened", required=False, min_value=1, max_value=3650)
    freezes = forms.ChoiceField(label="Can it be frozen?", required=False, widget=forms.RadioSelect)

    def __init__(self, user: User, food: Food, data: Mapping[str, str] | None = None) -> None:
        self.food = food
        super().__init__(user, data)
        estimate = self.shop.estimate(food)
        examples = "“2 lb bag”" if self.shop.us else "“1 kg bag”"
        self.fields["pack"].help_text = f"What the label says, such as {examples} or “box of 12”, or “loose”."
        if estimate.label_share < 1:
            self.fields["pack"].help_text += f" {estimate.label_share:.0%} of its weight counts as food."
        self.fields["price"].label = f"Price ({self.shop.symbol})"
        buying = self.shop.buying(food)
        usual = wording.priced_by(buying, self.shop)[0]
        is_packed = buying.pack_grams and not buying.by_piece
        self.fields["price_for"].widget.attrs["placeholder"] = "one pack" if is_packed else usual
        if estimate.by_piece and food.family in ("fruit", "vegetables"):
            self.fields["price_for"].help_text = "A weight counts without peel or stone."
        self.fields["freezes"].choices = [  # type: ignore[attr-defined]
            ("", f"As estimated: {'yes' if estimate.freezes else 'no'}"),
            ("yes", "Yes"),
            ("no", "No"),
        ]

    def texts(self, shop: Shop) -> dict[str, str]:
        own = shop.own_buying(self.food.key)
        has_price = own.price_per_kg(shop.currency) is not None
        return {
            "pack": "loose" if own.pack_grams == LOOSE else own.pack_label,
            "price": f"{own.price:.{currencies()[shop.currency].decimals}f}" if has_price else "",
            "price_for": own.price_label if has_price else "",
            "keeps_days": str(own.keeps_days or ""),
            "opened_days": str(own.opened_days or ""),
            "freezes": next(text for text, value in _FREEZES.items() if value is own.freezes),
            "currency": shop.currency,
        }

    def write(self, edited: set[str]) -> Change:
        given = self.cleaned_data
        facts = {
            name: given[name] and min(given[name], MONTHS) for name in edited & {"keeps_days", "opened_days"}
        }
        if "freezes" in edited:
            facts["freezes"] = _FREEZES[given["freezes"]]
        if "pack" in edited:
            pack = self._pack()
            facts |= {"pack_grams": pack and pack.grams, "pack_label": pack.label if pack else ""}
        if edited & {"price", "price_for"}:
            facts |= self._price()
        return changes.set_own(self.user, self.food, facts)

    def _pack(self) -> Amount | None:
        text = self.cleaned_data["pack"]
        if text.lower() in _LOOSE_WORDS:
            return Amount(LOOSE, "")
        return self._quantity("pack") if text else None

    def _price(self) -> dict[str, Any]:
        own, given = self.shop.own_buying(self.food.key), self.cleaned_data
        if not given["price"]:
            if given["price_for"] and given["price_for"] != own.price_label:
                raise ValidationError({"price": "Say what that much costs."})
            return {"price": None}
        try:
            price = read_price(given["price"], currencies()[self.shop.currency])
        except ValueError as error:
            raise ValidationError({"price": str(error)}) from None
        if not given["price_for"]:
            return {"price": price}
        if own.price_grams and given["price_for"] == own.price_label:
            amount = Amount(own.price_grams, own.price_label)
        else:
            amount = self._quantity("price_for")
        return {"price": price, "price_grams": amount.grams, "price_label": amount.label}

    def _quantity(self, name: str) -> Amount:
        try:
            return read_quantity(
                self.cleaned_data[name], self.food, self.shop.estimate(self.food), us=self.shop.us
            )
        except ValueError as error:
            raise ValidationError({name: str(error)}) from None
