from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from mealplanner.accounts import destination
from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.wording import listed
from mealplanner.households import membership
from mealplanner.households.eaters import eaters_of
from mealplanner.households.forms import InvitationForm, MealsForm, SettingsForm, StartForm
from mealplanner.households.models import Invitation, Member
from mealplanner.households.representation import eater_rows, household_json
from mealplanner.web.actions import next_url

_NEW_LINK = "household_invitation_link"


def action(view: Callable[..., None]) -> Callable[..., HttpResponse]:
    """A POST that leads to its `next` or the household's page, with any refusal as a message."""

    @wraps(view)
    def act(request: UserRequest, **arguments: Any) -> HttpResponse:
        try:
            view(request, **arguments)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect(next_url(request, reverse("households:home")))

    return require_POST(act)


def _own(request: UserRequest) -> Member:
    member = membership.member_of(request.user)
    if member is None:
        raise Http404
    return member


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def home(request: UserRequest) -> HttpResponse:
    member = membership.member_of(request.user)
    posted = request.POST if request.method == "POST" else None
    if member is None:
        start = StartForm(posted)
        if start.is_valid():
            try:
                membership.start(request.user, **start.cleaned_data)
            except ValidationError as error:
                messages.error(request, " ".join(error.messages))
            return redirect("households:home")
        return render(request, "households/start.html", {"form": start, **eater_rows(request.user.pk)})
    household = household_json(member)
    form = SettingsForm(posted, initial=household)
    if form.is_valid():
        membership.change(member, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("households:home")
    context = {
        "household": household,
        "is_host": household["members"][0]["is_you"],
        "form": form,
        "invitation_form": InvitationForm(),
        "new_link": request.session.pop(_NEW_LINK, ""),
        **eater_rows(request.user.pk),
    }
    return render(request, "households/home.html", context)


@action
def invite(request: UserRequest) -> None:
    member, form = _own(request), InvitationForm(request.POST)
    if not form.is_valid():
        raise ValidationError(form.errors["note"].as_data())
    _, secret = membership.invite(member, form.cleaned_data["note"])
    request.session[_NEW_LINK] = request.build_absolute_uri(reverse("households:join", args=[secret]))


@action
def revoke(request: UserRequest, pk: int, revoked: bool) -> None:
    invitation = get_object_or_404(Invitation, pk=pk, inviter__household=_own(request).household)
    invitation.revoked = revoked
    invitation.save(update_fields=["revoked"])
    if revoked:
        undo = reverse("households:reinstate", args=[pk])
        messages.success(request, "That link no longer works.", extra_tags=f"undo:{undo}")


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def join(request: UserRequest, secret: str) -> HttpResponse:
    invitation = membership.invitation_for(secret)
    if invitation is None:
        if request.user.is_authenticated and membership.has_joined_by(request.user, secret):
            return redirect("households:home")
        return render(request, "households/join.html", {"gone": membership.INVITATION_GONE}, status=404)
    if not request.user.is_authenticated:
        destination.remember(request, request.path)
        return redirect_to_login(request.path)
    form = MealsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            member = membership.join(request.user, secret, form.cleaned_data["meals"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Welcome to {member.household.name}.")
            return redirect("households:home" if request.user.onboarded_at else "onboarding:start")
    own = membership.member_of(request.user)
    context = {
        "inviter": invitation.inviter,
        "form": form,
        "member": own,
        "must_leave": own and not membership.is_only_for_eaters(own),
        "eaters": eaters_of(request.user.pk).present().filter(user=request.user),
    }
    return render(request, "households/join.html", context)


@action
def remove(request: UserRequest, pk: int) -> None:
    """Oneself, which is leaving, or as the host someone else."""
    own = _own(request)
    member = get_object_or_404(own.household.members.present(), pk=pk)
    if member == own:
        staying = [eater.name for eater in eaters_of(own.user_id).present().exclude(user=own.user_id)]
        membership.leave(own)
        text = f"You have left {own.household.name}. Your plan is as it was."
        if names := [eater.name for eater in eaters_of(own.user_id).present()]:
            text += f" You still cook for {listed(names)}."
        if staying:
            text += f" You no longer cook for {listed(staying)}, so their exclusions stop counting for you."
    else:
        membership.remove(own, member)
        text = f"{member.name} is no longer in the household."
    messages.success(request, text, extra_tags=f"undo:{reverse('households:readmit', args=[pk])}")


@action
def readmit(request: UserRequest, pk: int) -> None:
    households = Member.objects.present().filter(user=request.user).values("household")
    concerned = Member.objects.filter(Q(user=request.user) | Q(household__in=households))
    member = membership.undo_leaving(request.user, get_object_or_404(concerned, pk=pk))
    who = "You are" if member.user_id == request.user.pk else f"{member.name} is"
    messages.success(request, f"{who} back in {member.household.name}.")
