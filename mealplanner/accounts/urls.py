from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from mealplanner.accounts.views import admin, entry, own
from mealplanner.web.limits import rate_limited

app_name = "accounts"
urlpatterns = [
    path("sign-in/", rate_limited("sign_in")(entry.SignIn.as_view()), name="sign_in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign_out"),
    path("sign-up/", entry.sign_up, name="sign_up"),
    path("sign-up/<slug:code>/", entry.sign_up, name="invited"),
    path("forgot-password/", entry.forgot_password, name="forgot_password"),
    path("set-password/<uidb64>/<token>/", entry.SetPassword.as_view(), name="set_password"),
    path("", own.account_settings, name="settings"),
    path("password/", own.change_password, name="change_password"),
    path("tokens/", own.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", own.revoke_token, name="revoke_token"),
    path("tokens/<int:pk>/restore/", own.revoke_token, {"undo": True}, name="restore_token"),
    path("data/", own.own_data, name="data"),
    path("data/download/", own.download, name="download"),
    path("users/", admin.users, name="users"),
    path("users/<int:pk>/access/", admin.change_access, name="change_access"),
    path("users/<int:pk>/reset-link/", admin.reset_link, name="reset_link"),
    path("invitations/<int:pk>/withdraw/", admin.withdraw_invitation, name="withdraw_invitation"),
    path("invitations/<int:pk>/restore/", admin.restore_invitation, name="restore_invitation"),
]
