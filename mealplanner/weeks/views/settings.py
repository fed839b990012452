"""Auto-plan's settings, and the calendar feed."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.costs.shop import Shop
from mealplanner.web.actions import next_url
from mealplanner.weeks import calendar_feed
from mealplanner.weeks.forms import HabitsForm
from mealplanner.weeks.models import Feed, Habits


@require_http_methods(["GET", "HEAD", "POST"])
def habits_page(request: UserRequest) -> HttpResponse:
    form = HabitsForm(Habits.of(request.user.pk), request.POST if request.method == "POST" else None)
    back = next_url(request, reverse("weeks:current"))
    if form.is_valid():
        form.save()
        messages.success(
            request, "Saved. Auto-plan keeps to this from now on. What is planned stays as it is."
        )
        return redirect(back)
    return render(request, "weeks/habits.html", {"form": form, "back": back, "shop": Shop.of(request.user)})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def calendar_page(request: UserRequest) -> HttpResponse:
    feeds = Feed.objects.filter(user=request.user)
    if request.method == "POST":
        if "revoke" in request.POST:
            feeds.delete()
            messages.success(request, "The address no longer works.")
        else:
            calendar_feed.renew_feed(request.user)
        return redirect("weeks:calendar")
    feed = feeds.first()
    address = _absolute(request, reverse("weeks:feed", args=[feed.secret])) if feed else ""
    context = {"address": address, "subscribe_url": f"webcal:{address.partition(':')[2]}"}
    return render(request, "weeks/calendar.html", context)


@login_not_required
@require_safe
@never_cache
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    user = get_object_or_404(Feed.objects.select_related("user"), secret=secret, user__is_active=True).user
    content = calendar_feed.calendar_of(user, lambda path: _absolute(request, path))
    return HttpResponse(content, "text/calendar; charset=utf-8", headers={"X-Robots-Tag": "noindex"})


def _absolute(request: HttpRequest, path: str) -> str:
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
