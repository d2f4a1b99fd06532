"""The base page context, and the access check for views outside a crew."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse
from django_htmx.middleware import HtmxDetails
from markupsafe import Markup

from campaigns.http.errors import AccessDeniedError, render_error
from campaigns.http.idempotency import InvalidFormError, generate_key, get_submission
from campaigns.models import User
from rules.errors import ActionRejectedError

PAGE_METHODS, FORM_METHODS, ACTION_METHODS = ("GET", "HEAD"), ("GET", "HEAD", "POST"), ("POST",)


class PageContext:
    """Form handling and rendering for one request. Templates receive it as `screen`."""

    can_act = True
    turn_text = ""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.post_data = request.POST if request.method == "POST" else None

    @cached_property
    def hidden_inputs(self) -> Markup:
        input_template = Markup('<input type="hidden" name="{}" value="{}">')
        csrf_input = input_template.format("csrfmiddlewaretoken", get_token(self.request))
        return csrf_input + input_template.format("key", generate_key())

    def validate_form(self, form: forms.BaseForm) -> bool:
        """Return whether this is a POST with a valid `form`. If so, begin the transaction.

        Use this for a form with its own page, which displays errors and rejections.
        """
        submission = get_submission(self.request)
        if submission.rejection_message and not self.can_act:
            # A read-only page has no form to show the error in.
            raise ActionRejectedError(submission.rejection_message, code=submission.rejection_code)
        return self.post_data is not None and submission.validate_form(form)

    def parse_form(self, form_class: type[forms.Form]) -> dict[str, Any]:
        """Validate the POST data, begin the transaction and return the cleaned data.

        Use this for a form without its own page. Invalid data raises `InvalidFormError`.
        """
        submission, form = get_submission(self.request), form_class(self.request.POST)
        if submission.rejection_message:
            raise ActionRejectedError(submission.rejection_message, code=submission.rejection_code)
        if not form.is_valid():
            raise InvalidFormError(form)
        submission.begin_transaction(has_page=False)
        return form.cleaned_data

    def render(self, template: str, **context: Any) -> HttpResponse:
        return render(
            self.request,
            template,
            {"screen": self, **context},
            status=self._get_status_code(context),
        )

    def _get_status_code(self, context: dict[str, Any]) -> int:
        has_errors = self.post_data is not None and "form" in context and context["form"].errors
        return 422 if has_errors else 200


def redirect_to_sign_in(request: HttpRequest, next_url: str = "") -> HttpResponse:
    if HtmxDetails(request):
        return render_error(
            request,
            401,
            "Signed out",
            "You are signed out. Reload the page to sign in.",
            code="sign_in_required",
        )
    return redirect_to_login(next_url or request.get_full_path())


def handle_wrong_method(
    request: HttpRequest, methods: tuple[str, ...], fallback_url: str
) -> HttpResponse:
    """Redirect a GET or HEAD to `fallback_url`, and return a 405 for any other method.

    Browsers send a GET to a POST-only URL after a sign-in redirect, or from their history.
    """
    if request.method in PAGE_METHODS:
        messages.info(request, "Opening a button's address does nothing. Tap the button itself.")
        return HttpResponseRedirect(fallback_url)
    response = render_error(
        request,
        405,
        "Not done",
        "This page takes no form. Go back and try again.",
        code="method_not_allowed",
    )
    response["Allow"] = ", ".join(methods)
    return response


View = Callable[..., HttpResponse]


def account_view(
    methods: tuple[str, ...] = FORM_METHODS, *, host: bool = False, creator: bool = False
) -> Callable[[View], View]:
    """Require a signed-in user, and call the view with a `PageContext` and that user.

    `host` also requires a host, and `creator` the permission to create campaigns.
    """

    def decorator(view: View) -> View:
        @wraps(view)
        def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if not isinstance(request.user, User):
                return redirect_to_sign_in(request)
            if host and not request.user.is_host:
                raise AccessDeniedError("Only the host can do that.", code="host_required")
            if creator and not request.user.can_create_campaigns:
                raise AccessDeniedError(
                    "Ask the host to let you create campaigns.", code="creator_required"
                )
            if request.method not in methods:
                return handle_wrong_method(request, methods, reverse("host" if host else "home"))
            return view(PageContext(request), request.user, **kwargs)

        return wrapper

    return decorator
