"""Error responses. They run no queries, because the database may be the cause of the error."""

import re
import sys
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, PermissionDenied
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string

REJECTION_HEADER = "Firefly-Rejection"


class AccessDeniedError(PermissionDenied):
    """A 403 with a rejection code."""

    def __init__(self, message: str, *, code: str) -> None:
        super().__init__(message)
        self.code = code


class NotAMemberError(Http404):
    """A 404 for a non-member. The response does not reveal whether the crew exists."""


def add_rejection_header[Response: HttpResponseBase](
    request: HttpRequest, response: Response, code: str
) -> Response:
    """Set the header if `request` is a POST and `code` is not empty. Return `response`."""
    if code and request.method == "POST":
        response[REJECTION_HEADER] = code
    return response


def render_error(
    request: HttpRequest,
    status: int,
    title: str,
    message: str,
    *,
    code: str,
    is_member: bool = True,
) -> HttpResponse:
    """Return an error page, or JSON for an htmx request. `code` is the rejection code."""
    if request.headers.get("HX-Request"):
        response = JsonResponse({"errors": {"": message}}, status=status)
        return add_rejection_header(request, response, code)
    crew_match = re.match(r"/crew/[0-9]+/", request.path)
    bridge_url = crew_match[0] if is_member and crew_match and crew_match[0] != request.path else ""
    context = {"title": title, "message": message, "bridge": bridge_url}
    may_reopen = bridge_url and request.method == "GET" and status in (403, 404)
    html = render_to_string("error.html", context | {"may_reopen": may_reopen})
    return add_rejection_header(request, HttpResponse(html, status=status), code)


def handle_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "That request was too large or malformed."
    if isinstance(exception, DisallowedHost):
        message = "This server does not answer to that name. Its host may need --public-url."
    return render_error(request, 400, "Garbled wave", message, code="bad_request")


def handle_forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    code = exception.code if isinstance(exception, AccessDeniedError) else "permission_denied"
    return render_error(
        request, 403, "Hatch locked", str(exception) or "You may not do that.", code=code
    )


def handle_not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, NotAMemberError):
        message = (
            "You have been removed from this campaign, or it has been deleted, or you never "
            "joined it with this account. To join, ask its GM for an invite link."
        )
        return render_error(
            request,
            404,
            "You have no seat here",
            message,
            code="membership_required",
            is_member=False,
        )
    return render_error(
        request,
        404,
        "Nothing out here",
        "This page is gone, or not yours to see.",
        code="not_found",
    )


def handle_server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        message = (
            "The database is stopped or its disk is full. Everything in the log is safe. "
            "Tell the host, then try again."
        )
        return render_error(
            request, 503, "The database is not answering", message, code="database_unavailable"
        )
    message = "The server hit a fault, so this did not go through. The host's log has the details."
    return render_error(request, 500, "Something broke", message, code="server_error")


def handle_csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "This form is out of date, or cookies are blocked. Reload the page and try again."
    return render_error(request, 403, "Stale form", message, code="csrf_failed")


def handle_rate_limit(request: HttpRequest) -> HttpResponse:
    message = f"The limit is {settings.ACTIONS_PER_MINUTE} actions a minute. Wait, then try again."
    return render_error(request, 429, "Too fast", message, code="rate_limited")


def handle_lockout(
    request: HttpRequest,
    *details: Any,
    scope: str = "for that name",
    code: str = "account_locked_out",
) -> HttpResponse:
    minutes = round(settings.AXES_COOLOFF_TIME * 60)
    message = f"Too many wrong passwords {scope}. Try again in {minutes} minutes."
    return render_error(request, 429, "Too many tries", message, code=code)
