import os

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from firefly.server.gateway import Gateway

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "firefly.settings")

django: object = get_wsgi_application()
application = Gateway(WSGIMiddleware(django, workers=settings.THREADS))  # type: ignore[arg-type]
