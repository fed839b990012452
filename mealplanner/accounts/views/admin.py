"""The page where admins manage people."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from mealplanner.accounts import people
from mealplanner.accounts.forms import AccessForm, InvitationForm
from mealplanner.accounts.models import Invitation, User, digest
from mealplanner.accounts.once import secret_for
from mealplanner.accounts.permissions import role_required
from mealplanner.accounts.requests import UserRequest


def _page(request: UserRequest, form: InvitationForm, link: str = "", about_link: str = "") -> HttpResponse:
    search = request.GET.get("search", "").strip()[:150]
    found = people.people().filter(Q(username__icontains=search) | Q(email__icontains=search))
    others = User.objects.exclude(origin=User.Origin.PERSON).values("origin").annotate(count=Count("pk"))
    context = {
        "page": Paginator(found.order_by("username"), 50).get_page(request.GET.get("page")),
        "search": search,
        "roles": User.Role.choices,
        "others": others.order_by("origin"),
        "form": form,
        "invitations": people.open_invitations().order_by("-pk"),
        "sign_up": settings.SIGN_UP,
        "link": link and request.build_absolute_uri(link),
        "about_link": about_link,
    }
    return render(request, "accounts/users.html", context)


@role_required("admin")
@never_cache
def users(request: UserRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return _page(request, form)
    code = secret_for(request)
    link = people.invite(form.cleaned_data["role"], form.cleaned_data["note"], code)
    if not people.open_invitations().filter(digest=digest(code)).exists():  # a reload, some time later
        messages.info(request, "That invitation has been used or withdrawn.")
        return redirect("accounts:users")
    return _page(request, InvitationForm(), link, "Send this invitation. It works once, within 7 days.")


@role_required("admin")
@require_POST
def change_access(request: UserRequest, pk: int) -> HttpResponse:
    person, form = get_object_or_404(people.people(), pk=pk), AccessForm(request.POST)
    was_active = person.is_active
    try:
        if not form.is_valid():
            raise ValidationError("Choose one of the roles in the list.")
        people.change_access(person, **form.cleaned_data)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        state = f"has the {person.role} role" if person.is_active else "can no longer sign in"
        if person.is_active and not was_active:
            state = "can sign in again. Their earlier browsers, tokens and links stay shut out"
        messages.success(request, f"{person} {state}.")
    return redirect("panel:today" if person == request.user and not person.is_admin else "accounts:users")


@role_required("admin")
@require_POST
@never_cache
def reset_link(request: UserRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(people.people(), pk=pk)
    if not person.is_active:
        messages.error(request, f"{person} cannot sign in. Tick Active and save first.")
        return redirect("accounts:users")
    about = f"{person} can set a new password with this link. It works once, within a day."
    return _page(request, InvitationForm(), people.password_reset_path(person), about)


@role_required("admin")
@require_POST
def withdraw_invitation(request: UserRequest, pk: int) -> HttpResponse:
    invitation = get_object_or_404(people.open_invitations(), pk=pk)
    invitation.withdrawn = True
    invitation.save(update_fields=["withdrawn"])
    undo_url = reverse("accounts:restore_invitation", args=[pk])
    messages.success(request, "The invitation is withdrawn.", extra_tags=f"undo:{undo_url}")
    return redirect("accounts:users")


@role_required("admin")
@require_POST
def restore_invitation(request: UserRequest, pk: int) -> HttpResponse:
    invitation = get_object_or_404(Invitation, pk=pk)
    invitation.withdrawn = False
    invitation.save(update_fields=["withdrawn"])
    return redirect("accounts:users")
