from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth import forms as auth_forms

from mealplanner.accounts.models import User

PASSWORD_HELP = "At least 8 characters. A few unrelated words work well."


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    names = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return [(name, name.replace("_", " ")) for name in ("UTC", *names)]


def _word_password_fields(form: forms.BaseForm, first: str, second: str) -> None:
    form.fields[first].help_text = PASSWORD_HELP
    form.fields[second].label = f"{form.fields[first].label} again"
    form.fields[second].help_text = ""


class SignUpForm(auth_forms.UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]
        field_classes = {"username": auth_forms.UsernameField}
        labels = {"email": "Email (optional)"}
        help_texts = {
            "username": "Letters, digits and @ . + - _",
            "email": "Used only to reset your password.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _word_password_fields(self, "password1", "password2")


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match an active account.",
    }


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _word_password_fields(self, "new_password1", "new_password2")


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    pass


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(help_text="Your days begin at midnight here.")

    class Meta:
        model = User
        fields = ["first_name", "email", "time_zone", "units", "energy_unit"]
        widgets = {"units": forms.RadioSelect, "energy_unit": forms.RadioSelect}
        labels = {"first_name": "Full name (optional)", "email": "Email (optional)", "energy_unit": "Energy"}
        help_texts = {
            "first_name": "Printed on your record for a dietitian, in place of your username.",
            "email": "Used only to reset your password.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field, current = self.fields["time_zone"], self.instance.time_zone
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(({current: current} | dict(time_zone_choices())).items())


class DeletionForm(forms.Form):
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=80)


class AccessForm(forms.Form):
    role = forms.ChoiceField(choices=User.Role.choices)
    is_active = forms.BooleanField(required=False)


class InvitationForm(forms.Form):
    note = forms.CharField(label="For whom?", max_length=80, required=False)
    role = forms.ChoiceField(choices=User.Role.choices)
