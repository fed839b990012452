"""Django's settings. docs/install.md lists the environment variables that change them."""

from pathlib import Path

from mealplanner import __version__
from mealplanner.settings.logs import *  # noqa: F403
from mealplanner.settings.research import *  # noqa: F403
from mealplanner.settings.security import *  # noqa: F403
from mealplanner.settings.services import *  # noqa: F403
from mealplanner.settings.wiring import *  # noqa: F403

# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent.parent
_assets = _package if (_package / "templates").is_dir() else _package.parent

DEBUG = False
ROOT_URLCONF = "mealplanner.urls"
WSGI_APPLICATION = "mealplanner.wsgi.application"

INSTALLED_APPS = [
    "mealplanner.operations",
    "evaluation.studies",
    "evaluation.off_policy",
    "evaluation.experiments",
    "evaluation.runs",
    "mealplanner.onboarding",
    "mealplanner.weeks",
    "mealplanner.shopping",
    "mealplanner.costs",
    "mealplanner.diary",
    "mealplanner.imports",
    "mealplanner.panel",
    "mealplanner.plans",
    "mealplanner.households",
    "mealplanner.diets",
    "mealplanner.recipes",
    "mealplanner.foods",
    "mealplanner.jobs",
    "mealplanner.accounts",
    "mealplanner.web",
    "recommender",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "lucide",
    "rest_framework",
    "template_partials",
]

MIDDLEWARE = [
    "mealplanner.web.middleware.client_address",
    "mealplanner.operations.middleware.observe",
    "django.middleware.security.SecurityMiddleware",
    "mealplanner.web.middleware.content_security_policy",
    "mealplanner.web.static.CompressingWhiteNoise",
    "mealplanner.recipes.pictures.serving.serve_drawings",
    "mealplanner.operations.backup.middleware.pause_for_restore",
    "mealplanner.web.prefetch.compress_prefetched",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "mealplanner.web.middleware.refuse_unusable_input",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "mealplanner.accounts.middleware.SignInRequiredMiddleware",
    "mealplanner.accounts.middleware.DeletedMeanwhileMiddleware",
    "mealplanner.accounts.middleware.own_time_zone",
    "mealplanner.costs.middleware.own_prices",
    "mealplanner.web.limits.limit_page_requests",
    "django.contrib.messages.middleware.MessageMiddleware",
    "mealplanner.accounts.once.OnceMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "template_partials.templatetags.partials",
                "lucide.templatetags.lucide",
                "mealplanner.web.templatetags.request_key",
                "mealplanner.web.templatetags.slots",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "mealplanner.web.context.from_apps",
                "mealplanner.households.invited.waiting_invitation",
            ],
        },
    }
]

FORM_RENDERER = "mealplanner.web.form_rendering.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "mealplanner.web.static.PackageFileFinder",
]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MIMETYPES = {".webmanifest": "application/manifest+json"}

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_TZ = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "mealplanner.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["mealplanner.web.limits.ApiThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "mealplanner.web.parsers.StorableJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_PAGINATION_CLASS": "mealplanner.web.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "mealplanner.web.errors.api_exception_handler",
    "COERCE_DECIMAL_TO_STRING": False,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Mealplanner",
    "DESCRIPTION": "Send `Authorization: Token …`, with a token from your account's API tokens page.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # Choices stay in their fields: as named types, their names collide.
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
