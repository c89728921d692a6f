"""Django's admin, always signed in, on the database of the present visit."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.db import connection

from apps.visit import AsgiApp, current_visit, rewritten_query

STATIC = Path(django.__file__).parent / "contrib" / "admin" / "static"


def execute_rewritten(execute: Callable[..., Any], sql: str, *others: Any) -> Any:
    return execute(rewritten_query(sql), *others)


def visit_middleware(get_response: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def handle(request: Any) -> Any:
        # Each request has a connection of its own, which is not open yet.
        connection.settings_dict = connection.settings_dict | {"NAME": current_visit.get().database}
        request.user = get_user_model().objects.get()
        with connection.execute_wrapper(execute_rewritten):
            return get_response(request)

    return handle


def create(seed: Path) -> AsgiApp:
    """Configures Django, and creates its tables and its one user in `seed`."""
    contrib = ["admin", "auth", "contenttypes", "sessions", "messages"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        ALLOWED_HOSTS=["127.0.0.1"],
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": seed,
                "OPTIONS": {"init_command": "PRAGMA synchronous = OFF"},
            }
        },
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        INSTALLED_APPS=[*(f"django.contrib.{name}" for name in contrib), "apps.shop"],
        LOGGING={
            "version": 1,
            "disable_existing_loggers": False,
            "handlers": {"errors": {"class": "logging.StreamHandler", "level": "ERROR"}},
            "loggers": {"django.request": {"handlers": ["errors"]}},
        },
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "apps.django_site.visit_middleware",
        ],
        ROOT_URLCONF="apps.shop.urls",
        SECRET_KEY=secrets.token_urlsafe(),
        STATIC_URL="/static/",
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        TIME_ZONE="UTC",
    )
    app: AsgiApp = get_asgi_application()
    call_command("migrate", run_syncdb=True, verbosity=0)
    get_user_model().objects.create_superuser("admin")
    connection.close()
    return app
