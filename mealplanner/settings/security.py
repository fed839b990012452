"""Who may reach the site, how they sign in, and how often."""

from datetime import timedelta

from mealplanner.settings import environment

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "panel:today"
LOGOUT_REDIRECT_URL = "accounts:sign_in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
SESSION_COOKIE_AGE = int(timedelta(days=90).total_seconds())
SIGN_UP = environment.choice("MEALPLANNER_SIGN_UP", "open", "invitation", "closed")

# Inline styles stay allowed: meters set their width, and charts style themselves.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
CSRF_FAILURE_VIEW = "mealplanner.web.errors.csrf_failure"
