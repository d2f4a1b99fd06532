import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from campaigns.http import errors

View = Callable[[HttpRequest], HttpResponse]


def get_current_minute() -> int:
    return int(time.time() // 60)


def limit_post_rate(get_response: View) -> View:
    """Rate-limit POSTs by user ID, since players share IP addresses. Anonymous ones use the IP."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            client_id = request.user.pk or request.META.get("REMOTE_ADDR")
            key = f"actions:{client_id}:{get_current_minute()}"
            cache.add(key, 0, 120)
            if cache.incr(key) > settings.ACTIONS_PER_MINUTE:
                return errors.handle_rate_limit(request)
        return get_response(request)

    return middleware


def add_app_header(get_response: View) -> View:
    """Add the header that distinguishes the app's responses from a proxy's. Default to no-store."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Firefly-Ledger"] = "1"
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware


def reject_nul_characters(get_response: View) -> View:
    """Return a 400 for a NUL in the URL, which PostgreSQL rejects. Forms validate POST data."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            message = "That address holds a NUL character, which no name or note can."
            return errors.render_error(request, 400, "Garbled wave", message, code="bad_request")
        return get_response(request)

    return middleware
