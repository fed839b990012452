"""Who may reach the site, how they sign in, and how often."""

from datetime import timedelta

from django.core.exceptions import ImproperlyConfigured

from mealplanner.settings import environment

_url = environment.url("MEALPLANNER_URL", "http", "https")
if _url and (not _url.hostname or _url.path.strip("/") or _url.query or _url.username):
    raise ImproperlyConfigured("MEALPLANNER_URL must be like https://meals.example.org, with no path.")
_hostname = _url.hostname if _url and _url.hostname else "localhost"
_https = bool(_url and _url.scheme == "https")

SITE_URL = f"{_url.scheme}://{_url.netloc.lower()}" if _url else ""
LINK_BASE = SITE_URL or "http://127.0.0.1:8000"
TRUSTED_PROXIES = environment.number("MEALPLANNER_PROXIES", 1 if _https else 0)
# Only `serve` knows that it listens on loopback alone, and sets this.
LOCAL_INSTALL = False

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", f"[{_hostname}]" if ":" in _hostname else _hostname]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
CSRF_FAILURE_VIEW = "mealplanner.web.errors.csrf_failure"

CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = _url.netloc if _url else None
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if TRUSTED_PROXIES else None
SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
SECURE_HSTS_SECONDS = environment.number("MEALPLANNER_HSTS_DAYS", 30) * 86400 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https

LARGEST_REQUEST = max(1, environment.number("MEALPLANNER_LARGEST_UPLOAD_MB", 1024)) * 1024**2
FORM_BYTES = 256 * 1024  # on top, for the form around the files, so that files of just that size pass

# Inline styles stay allowed: the charts and the API's page style themselves.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "mealplanner.accounts.backends.PasswordBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "panel:today"
PASSWORD_RESET_TIMEOUT = 86400
SESSION_COOKIE_AGE = 90 * 86400
SIGN_UP = environment.choice("MEALPLANNER_SIGN_UP", "open", "invitation", "closed")

_DEFAULT_LIMITS = {
    "requests": "1200/minute",
    "sign_in": "30/minute",
    "sign_up": "30/hour",
    "reset": "5/hour",
    "export": "10/hour",
    "imports": "60/hour",
    "barcode_photos": "20/minute",
    "recipe_photos": "20/minute",
}
RATE_LIMITS = {
    name: environment.rate(f"MEALPLANNER_LIMIT_{name.upper()}", default)
    for name, default in _DEFAULT_LIMITS.items()
}
# On a local install every client is the owner's own, so only limits that were set by hand apply.
LOCAL_RATE_LIMITS = {
    name: environment.rate(f"MEALPLANNER_LIMIT_{name.upper()}", "off") for name in RATE_LIMITS
}

AXES_FAILURE_LIMIT = max(1, environment.number("MEALPLANNER_SIGN_IN_FAILURES", 5))
AXES_COOLOFF_TIME = timedelta(minutes=max(1, environment.number("MEALPLANNER_SIGN_IN_LOCK_MINUTES", 15)))
# By name and address together: a stranger's guesses must not lock the owner out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "mealplanner.accounts.backends.attempted_name"
AXES_LOCKOUT_CALLABLE = "mealplanner.accounts.backends.locked_out"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
