"""The pages of a person's own account."""

import tempfile

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from mealplanner.accounts import personal_data
from mealplanner.accounts.forms import ChangePasswordForm, DeletionForm, SettingsForm, TokenForm
from mealplanner.accounts.models import ApiToken
from mealplanner.accounts.once import secret_for
from mealplanner.accounts.requests import UserRequest
from mealplanner.web.limits import rate_limited


def account_settings(request: UserRequest) -> HttpResponse:
    form = SettingsForm(request.POST if request.method == "POST" else None, instance=request.user)
    if form.is_valid():
        request.user.save(update_fields=form.Meta.fields)
        messages.success(request, "Saved.")
        return redirect("accounts:settings")
    return render(request, "accounts/settings.html", {"form": form})


@rate_limited("sign_in")
def change_password(request: UserRequest) -> HttpResponse:
    form = ChangePasswordForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and your other browsers are signed out.")
        return redirect("accounts:settings")
    return render(request, "accounts/change_password.html", {"form": form})


@never_cache
def tokens(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        token, secret = ApiToken.issue(request.user, form.cleaned_data["name"], secret_for(request))
        if token.revoked_at:  # a reload, some time later
            messages.info(request, f"“{token}” has been revoked.")
            return redirect("accounts:tokens")
        form = TokenForm()
    in_use = request.user.api_tokens.filter(revoked_at=None).order_by("-pk")
    return render(request, "accounts/tokens.html", {"form": form, "secret": secret, "tokens": in_use})


@require_POST
def revoke_token(request: UserRequest, pk: int, undo: bool = False) -> HttpResponse:
    token = get_object_or_404(request.user.api_tokens, pk=pk)
    token.revoked_at = None if undo else timezone.now()
    token.save(update_fields=["revoked_at"])
    if not undo:
        undo_url = reverse("accounts:restore_token", args=[pk])
        messages.success(request, f"“{token}” no longer works.", extra_tags=f"undo:{undo_url}")
    return redirect("accounts:tokens")


@rate_limited("sign_in")
def own_data(request: UserRequest) -> HttpResponse:
    form = DeletionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            if not request.user.check_password(form.cleaned_data["password"]):
                raise ValidationError("That is not your password.")
            personal_data.erase(request.user)
        except ValidationError as error:
            form.add_error("password", error)
        else:
            logout(request)
            messages.success(request, "Your account and its data are deleted.")
            return redirect("accounts:sign_in")
    return render(request, "accounts/data.html", {"form": form})


@require_POST
@rate_limited("export")
def download(request: UserRequest) -> FileResponse:
    archive = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    personal_data.write_archive(request.user, archive)
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename=f"mealplanner-{request.user.today()}.zip")
