"""Settings come from the environment. docs/hosting.md lists them."""

import hashlib
import os
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.http.request import split_domain_port
from django.utils.csp import CSP

from firefly.server import public_address
from firefly.storage import data_directory, databases

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates/ and static/ inside the package.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA = data_directory.get_data_directory()
if not env.bool("FIREFLY_BACKING_UP", False):
    data_directory.prepare_directory(DATA)

DEMO = env.bool("FIREFLY_DEMO", False)
LAN = env.bool("FIREFLY_LAN", False)
SERVING = env.bool("FIREFLY_SERVING", False)
DEBUG = env.bool("FIREFLY_DEBUG", False) and not SERVING
# Bypass `env`, which expands a value that starts with $ as a variable reference.
SECRET_KEY = os.environ.get("FIREFLY_SECRET_KEY") or data_directory.load_secret_key(DATA)
# On a LAN, clients may use any IP address or hostname that the network assigned.
ALLOWED_HOSTS = ["*"] if LAN else ["localhost", "127.0.0.1", "[::1]"]
LAN_ADDRESS = env.str("FIREFLY_LAN_ADDRESS", "")

PUBLIC_URL = env.str("FIREFLY_PUBLIC_URL", "")
TRUSTED_PROXIES = public_address.parse_trusted_proxies(
    env.list("FIREFLY_TRUSTED_PROXIES", default=[])
)
if PUBLIC_URL:
    PUBLIC_URL = public_address.parse_public_url(PUBLIC_URL)
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
    # HSTS includeSubDomains and preload would affect the rest of the host's domain.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

DISCORD_URL = env.str("FIREFLY_DISCORD_URL", "").rstrip("/") or "https://discord.com"
if DISCORD_URL == "off":
    DISCORD_URL = ""

THREADS = 8
ACTIONS_PER_MINUTE = env.int("FIREFLY_ACTIONS_PER_MINUTE", 600)

INSTALLED_APPS = [
    "firefly",
    "campaigns",
    "rules",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
]
MIDDLEWARE = [
    "firefly.server.public_address.apply_proxy_headers",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "firefly.middleware.add_app_header",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "firefly.middleware.reject_nul_characters",
    "firefly.middleware.limit_post_rate",
    "axes.middleware.AxesMiddleware",
    "campaigns.http.idempotency.IdempotencyMiddleware",
]
ROOT_URLCONF = "firefly.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {"environment": "campaigns.presenters.jinja.create_environment"},
    },
    # The admin site is written for Django's own template language.
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates" / "django"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    },
]

if url := env.str("DATABASE_URL", ""):
    DATABASES = {"default": databases.build_postgresql_settings(url)}
else:
    name = data_directory.DEMO_DATABASE_FILENAME if DEMO else data_directory.DATABASE_FILENAME
    DATABASES = {"default": databases.build_sqlite_settings(DATA / name)}

AUTH_USER_MODEL = "campaigns.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "campaigns.forms.accounts.PasswordChangeHook"},
]
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
# Players often share an IP address, so a lockout applies to a (username, IP address) pair.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_FORM_FIELD = "username"
AXES_USERNAME_CALLABLE = "campaigns.forms.accounts.get_lockout_key"
AXES_LOCKOUT_CALLABLE = "campaigns.http.errors.handle_lockout"
AXES_FAILURE_LIMIT = 10
# Failed sign-ins per IP address, across all usernames. Limits the CPU time spent on hashing.
WRONG_PASSWORDS_AN_ADDRESS = 50
AXES_COOLOFF_TIME = 5 / 60
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

# Cookies ignore the port, so each installation has its own names. A copied data directory shares
# the secret, and containers share the path. A demo's secret changes at each start.
_identity = ascii((str(DATABASES["default"]["NAME"]), "" if DEMO else SECRET_KEY))
_cookie_suffix = hashlib.sha256(_identity.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"firefly_session_{_cookie_suffix}"
CSRF_COOKIE_NAME = f"firefly_csrf_{_cookie_suffix}"
NOTICE_COOKIE_NAME = f"firefly_notice_{_cookie_suffix}"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
MESSAGE_STORAGE = "campaigns.http.message_storage.MessageStorage"
CSRF_FAILURE_VIEW = "campaigns.http.errors.handle_csrf_failure"
# Link tokens are in URL paths, so the Referer header must not include the path.
SECURE_REFERRER_POLICY = "strict-origin"
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
    "object-src": [CSP.NONE],
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
if SERVING:
    STATIC_ROOT = DATA / data_directory.STATIC_DIRECTORY_NAME
    STORAGES = {
        "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}
    }
    WHITENOISE_KEEP_ONLY_HASHED_FILES = True
else:
    WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"class": "firefly.server.logs.RedactingFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "ERROR"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
