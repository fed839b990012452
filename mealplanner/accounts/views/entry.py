"""The pages of someone who is not signed in."""

from typing import Any

from axes.utils import reset as reset_lockout
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from mealplanner.accounts import destination, people, signals
from mealplanner.accounts.backends import attempted_name
from mealplanner.accounts.forms import NewPasswordForm, SignInForm, SignUpForm
from mealplanner.accounts.mail import send_reset_links
from mealplanner.accounts.models import Invitation, User, digest
from mealplanner.web.errors import error_response
from mealplanner.web.limits import rate_limited


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # A site with simulated people has accounts to sign in to, though none is a person's.
        if people.claims_first_admin(request) and not people.admins().exists():
            return redirect("accounts:sign_up")
        return super().get(request, *args, **kwargs)

    def get_success_url(self) -> str:
        remembered = destination.take(self.request)
        return self.get_redirect_url() or remembered or super().get_success_url()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"sign_up_is_open": settings.SIGN_UP == "open"}


@login_not_required
@never_cache
@sensitive_post_parameters()
@rate_limited("sign_up")
def sign_up(request: HttpRequest, code: str = "") -> HttpResponse:
    invitation = people.open_invitations().filter(digest=digest(code)).first() if code else None
    if code and not invitation:
        return error_response(
            request, 404, "This invitation was used, withdrawn or has expired. Ask for a new one."
        )
    is_first = people.claims_first_admin(request)
    if not is_first and (refusal := _refusal(invitation)):
        return error_response(request, 403, refusal)
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = form.save(commit=False)
        try:
            with transaction.atomic():
                if invitation:
                    user.role = people.use_invitation(invitation)
                if people.claims_first_admin(request):
                    user.role = User.Role.ADMIN
                user.save()
        except ValidationError as error:
            form.add_error(None, error)
        except IntegrityError:
            form.add_error("username", "Someone has just taken this username.")
        else:
            login(request, user, backend="mealplanner.accounts.backends.PasswordBackend")
            signals.signed_up.send(User, request=request)
            return redirect("onboarding:start")
    return render(
        request, "accounts/sign_up.html", {"form": form, "is_first": is_first, "invitation": invitation}
    )


def _refusal(invitation: Invitation | None) -> str:
    if settings.SIGN_UP == "open":
        return ""
    if settings.SIGN_UP == "invitation":
        return "" if invitation else "Sign-up here is by invitation. Ask the site's admin for one."
    opens_site = invitation and invitation.role == User.Role.ADMIN and not people.admins().exists()
    return "" if opens_site else "Sign-up is closed. The site's admin can make you an account."


@login_not_required
@rate_limited("reset")
def forgot_password(request: HttpRequest) -> HttpResponse:
    form = PasswordResetForm(request.POST if request.method == "POST" else None)
    sent = settings.EMAIL_ENABLED and form.is_valid()
    if sent:
        send_reset_links(form.cleaned_data["email"])
    context = {"form": form, "sent": sent, "email_enabled": settings.EMAIL_ENABLED}
    return render(request, "accounts/forgot_password.html", context)


class SetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    form_class = NewPasswordForm
    token_generator = people.reset_tokens
    success_url = reverse_lazy("accounts:sign_in")

    def form_valid(self, form: Any) -> HttpResponse:
        reset_lockout(username=attempted_name(self.request, {"username": form.user.username}))
        messages.success(self.request, "Your password is set. Sign in with it.")
        return super().form_valid(form)
