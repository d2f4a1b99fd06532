"""Assertions on rejection codes, which do not change when a message is reworded."""

import html
import re

import pytest

from campaigns.http.errors import REJECTION_HEADER
from rules.errors import ActionRejectedError

# A form's alerts and the admin's error lists.
FORM_ERROR_PATTERN = re.compile(
    r'(?:role="alert"[^>]*>|class="errorlist[^>]*><li>)(.*?)</(?:p|ul)>'
)
# The message of error.html.
ERROR_PAGE_PATTERN = re.compile(r'</h1>\s*<p>([^<]*)</p>\s*<div class="row">')


def raises_rejection(code, *values):
    """Expect an `ActionRejectedError` with `code`, whose message contains each of `values`."""

    def check_rejection(error):
        assert error.code == code, f"Expected code={code!r}, got {error.code!r}: {error}"
        _assert_contains_values(str(error), values)
        return True

    return pytest.raises(ActionRejectedError, check=check_rejection)


def get_rejection_code(response):
    """Return the rejection code of `response`, or None. Fail if a code comes without a message."""
    code = response.headers.get(REJECTION_HEADER)
    assert code is None or get_rejection_message(response), f"No message is shown for code={code!r}"
    return code


def get_rejection_message(response):
    """Return the error messages in `response`, without the rest of the page."""
    if response["Content-Type"] == "application/json":
        return " ".join(response.json()["errors"].values())
    form_errors = " ".join(FORM_ERROR_PATTERN.findall(response.text)).strip()
    return html.unescape(form_errors or " ".join(ERROR_PAGE_PATTERN.findall(response.text)))


def assert_rejected(response, code, *values):
    """Assert that `response` has `code`, and that its error message contains each of `values`."""
    actual_code, message = get_rejection_code(response), get_rejection_message(response)
    assert actual_code == code, f"Expected code={code!r}, got {actual_code!r}: {message}"
    _assert_contains_values(message, values)


def _assert_contains_values(message, values):
    """A value does not match inside a longer word or number: 1 is not in 100."""
    for value in values:
        pattern = rf"(?<!\w){re.escape(str(value))}(?!\w)"
        assert re.search(pattern, message), f"Expected value={value!r} in message={message!r}"
