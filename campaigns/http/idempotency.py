"""Idempotent handling of every POST, from htmx or from a plain HTML form.

The idempotency key and the response are stored in the same transaction as the view's writes. A
duplicate request gets the stored response, and the view is not called.
"""

import secrets
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from typing import Any

import msgspec
from django import forms
from django.contrib import auth, messages
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django_htmx.middleware import HtmxDetails

from campaigns.http.errors import add_rejection_header, render_error
from campaigns.journal.transactions import open_write_transaction
from campaigns.models import User
from campaigns.models.submissions import Submission
from rules.errors import ActionRejectedError

# Request header: report whether this submission was committed, without calling the view.
STATUS_QUERY_HEADER = "Only-Ask"

View = Callable[[], HttpResponseBase]


class SuccessRedirect(HttpResponseRedirect):
    """The response to a successful POST.

    With `stay`, an htmx client does not navigate. `logged` means that `message` is also an event in
    the log, so a page that shows the log can omit it.
    """

    def __init__(
        self, url: str, message: str = "", *, stay: bool = False, logged: bool = False
    ) -> None:
        super().__init__(url)
        self.message, self.stay, self.logged = message, stay, logged


class StoredResponse(msgspec.Struct):
    """The JSON in `Submission.answer`. `to` is the redirect URL, and `says` is the message."""

    to: str
    says: str
    stay: bool
    # The ID and session auth hash of the user that the request signed in, if any.
    signs_in: tuple[int, str] | None
    logged: bool = False


class DuplicateRequestError(Exception):
    """Another request has already committed the same idempotency key."""


class InvalidFormError(Exception):
    def __init__(self, form: forms.BaseForm) -> None:
        self.form = form


def generate_key() -> str:
    return secrets.token_hex(16)


def get_first_error(form: forms.BaseForm) -> str:
    name, errors = next(iter(form.errors.items()))
    return f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])


def get_first_error_code(form: forms.BaseForm) -> str:
    """Return the code of the error that `get_first_error` reports, or "" if there is none."""
    codes = (errors[0].code or "invalid" for errors in form.errors.as_data().values())
    return next(codes, "")


def _get_errors_by_field(form: forms.BaseForm) -> dict[str, str]:
    """Map each invalid field's HTML name to its message. The empty key has non-field errors."""
    errors_by_field = {"": " ".join(map(str, form.non_field_errors()))}
    for subform in (form, *getattr(form, "rows", ())):
        for field in filter(lambda field: field.errors, subform):
            errors_by_field[field.html_name] = f"{field.label}: {' '.join(map(str, field.errors))}"
    return {name: message for name, message in errors_by_field.items() if message}


def sign_in_user(request: HttpRequest, user: User) -> None:
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")


class FormSubmission:
    """The idempotency key, transaction and response of one POST."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.is_htmx = bool(HtmxDetails(request))
        # The rejection message. Set only while the view runs again to render it in the form.
        self.rejection_message = ""
        # The code of the first rejection or form error in this request.
        self.rejection_code = ""
        self._has_page = self._transaction_started = False
        self._exit_stack = ExitStack()

    @cached_property
    def key(self) -> str:
        """The idempotency key: an HMAC of the user, path and form data, or "" without a `key`.

        The HMAC covers all values because, without JavaScript, the Back button restores a form with
        a used `key` field.
        """
        post_data = self.request.POST
        if not post_data.get("key"):
            return ""
        # A form with a password can change the session's user. The password identifies the sender
        # instead.
        user_id = None if post_data.get("password") else self.request.user.pk
        values = sorted(item for item in post_data.lists() if item[0] != "csrfmiddlewaretoken")
        files = [
            (file.name, file.size) for _, uploads in self.request.FILES.lists() for file in uploads
        ]
        fingerprint = ascii((user_id, self.request.path, values, files))
        return salted_hmac("submission", fingerprint, algorithm="sha256").hexdigest()

    def begin_transaction(self, *, has_page: bool) -> None:
        """Open the write transaction and insert the idempotency key.

        A request with the same key blocks until this transaction ends, and raises
        `DuplicateRequestError` if it committed. `has_page` is whether the view can render a
        rejection in its own form.
        """
        if self.rejection_message or self._transaction_started:
            return
        self._transaction_started, self._has_page = True, has_page
        self._exit_stack.enter_context(open_write_transaction())
        try:
            if self.key:
                Submission.objects.create(key=self.key)
        except IntegrityError as error:
            raise DuplicateRequestError from error

    def call_after_transaction(self, callback: Callable[[], None]) -> None:
        """Run `callback` after commit or rollback. Call this before `begin_transaction`."""
        self._exit_stack.callback(callback)

    def validate_form(self, form: forms.BaseForm) -> bool:
        """Return whether `form` is valid and not rejected. If so, begin the transaction.

        For an htmx request, an invalid form raises `InvalidFormError`.
        """
        is_valid = form.is_valid()
        if self.rejection_message:
            form.add_error(
                None, forms.ValidationError(self.rejection_message, code=self.rejection_code)
            )
        elif is_valid:
            self.begin_transaction(has_page=True)
        elif self.is_htmx:
            raise InvalidFormError(form)
        self.record_errors(form)
        return not form.errors

    def record_errors(self, form: forms.BaseForm) -> None:
        """Store the first error code of `form`, unless a rejection is already recorded."""
        self.rejection_code = self.rejection_code or get_first_error_code(form)

    def get_response(self, view: View) -> HttpResponseBase:
        """Replay the stored response for this idempotency key, or else run `view`."""
        if replayed := self._replay_stored_response():
            return replayed
        # Sign-out stores no key, so an anonymous user's status query runs the view again.
        signed_out = self.request.path == reverse("sign_out") and self.request.user.is_anonymous
        if STATUS_QUERY_HEADER in self.request.headers and not signed_out:
            # The key depends on the user ID, so the status is unknown for an anonymous sender.
            is_identified = self.request.user.is_authenticated or "password" in self.request.POST
            return JsonResponse({"arrived": False if is_identified else None})
        try:
            response = self._run_view(view)
        except (
            DuplicateRequestError,
            ActionRejectedError,
            InvalidFormError,
            Http404,
            PermissionDenied,
        ) as error:
            # A concurrent duplicate that has since committed may have caused this error.
            if replayed := self._replay_stored_response():
                return replayed
            response = self._render_rejection(error, view)
        else:
            if response.status_code >= 400 and (replayed := self._replay_stored_response()):
                return replayed
        return add_rejection_header(self.request, response, self.rejection_code)

    def _run_view(self, view: View) -> HttpResponseBase:
        """Run `view`. Commit and store its response if that is a redirect, or else roll back."""
        previous_auth_hash = self.request.session.get(auth.HASH_SESSION_KEY)
        with self._exit_stack:
            response = view()
            if not isinstance(response, HttpResponseRedirect):
                if self._transaction_started:
                    transaction.set_rollback(True)
                return response
            auth_hash = self.request.session.get(auth.HASH_SESSION_KEY)
            user_id = self.request.user.pk
            stored_response = StoredResponse(
                response.url,
                getattr(response, "message", ""),
                getattr(response, "stay", False),
                (user_id, auth_hash)
                if user_id and auth_hash and auth_hash != previous_auth_hash
                else None,
                getattr(response, "logged", False),
            )
            if self.key and self._transaction_started:
                match = self.request.resolver_match
                Submission.objects.filter(key=self.key).update(
                    answer=msgspec.to_builtins(stored_response),
                    crew=match.kwargs.get("crew_id") if match else None,
                )
        return self._build_response(stored_response)

    def _replay_stored_response(self) -> HttpResponse | None:
        submission = Submission.objects.filter(key=self.key).first() if self.key else None
        if submission is None:
            return None
        stored_response = msgspec.convert(submission.answer, StoredResponse)
        if stored_response.signs_in:
            user = User.objects.filter(pk=stored_response.signs_in[0]).first()
            if user and user.get_session_auth_hash() == stored_response.signs_in[1]:
                sign_in_user(self.request, user)
        return self._build_response(stored_response)

    def _build_response(self, stored_response: StoredResponse) -> HttpResponse:
        if self.is_htmx:
            url = "" if stored_response.stay else stored_response.to
            return JsonResponse(
                {"to": url, "says": stored_response.says, "logged": stored_response.logged}
            )
        if stored_response.says:
            messages.success(self.request, stored_response.says)
        return HttpResponseRedirect(stored_response.to)

    def _render_rejection(self, error: Exception, view: View) -> HttpResponseBase:
        if isinstance(error, InvalidFormError):
            self.record_errors(error.form)
            if self.is_htmx:
                return JsonResponse({"errors": _get_errors_by_field(error.form)}, status=422)
            error = ActionRejectedError(
                get_first_error(error.form), code=get_first_error_code(error.form)
            )
        if not isinstance(error, ActionRejectedError):
            raise error
        if self._has_page and not self.is_htmx:
            # After the rollback, render the bound form again with the current state.
            self.rejection_message, self.rejection_code = str(error), error.code
            with suppress(ActionRejectedError):
                return view()
        return render_error(self.request, 422, "Not done", str(error), code=error.code)


def get_submission(request: HttpRequest) -> FormSubmission:
    submission: FormSubmission = vars(request).setdefault("submission", FormSubmission(request))
    return submission


class IdempotencyMiddleware(MiddlewareMixin):
    """Run each POST through `FormSubmission`. Must follow `CsrfViewMiddleware`."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: Any
    ) -> HttpResponseBase | None:
        if request.method != "POST":
            return None
        return get_submission(request).get_response(partial(view, request, *args, **kwargs))
