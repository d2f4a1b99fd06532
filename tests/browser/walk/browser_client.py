"""One user's browser context, controlled through probe.js."""

import time
from difflib import unified_diff
from pathlib import Path

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from playwright.sync_api import Error

from campaigns.http.access import AS_PLAYER_SESSION_KEY
from campaigns.http.session_drafts import DRAFT_SESSION_KEY
from tests.browser.conftest import PHONE_VIEWPORT

TIMEOUT_SECONDS = 30
COMPARED_SESSION_KEYS = (SESSION_KEY, AS_PLAYER_SESSION_KEY, DRAFT_SESSION_KEY)


def wait_until_no_error(get_error, message):
    """Polls `get_error` until it is falsy. Retries Playwright errors, which navigation causes."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        try:
            error = get_error()
        except Error as playwright_error:
            error = playwright_error
        if not error:
            return
        assert time.monotonic() < deadline, f"{message}: {error}"
        time.sleep(0.01)


class BrowserClient:
    def __init__(self, browser, proxy, script_errors):
        self.proxy = proxy
        self.context = browser.new_context(viewport=PHONE_VIEWPORT, reduced_motion="reduce")
        self.context.add_init_script(path=Path(__file__).with_name("probe.js"))
        self.page = self.context.new_page()
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.on("pageerror", lambda error: script_errors.append(error.stack))

    def open_page(self, path, session_key):
        self.context.clear_cookies()
        if session_key:
            cookie = {"name": settings.SESSION_COOKIE_NAME, "value": session_key}
            self.context.add_cookies([cookie | {"url": self.proxy.url}])
        self.page.goto(self.proxy.url + path)

    def leave_page(self):
        """Navigates to a same-origin URL, since about:blank would start a new renderer process."""
        wait_until_no_error(
            lambda: not self.page.goto(self.proxy.url + "/healthz"), "Navigation to /healthz failed"
        )

    def call_probe(self, name, *arguments):
        return self.page.evaluate(f"(args) => probe.{name}(...args)", list(arguments))

    @property
    def session(self):
        cookies = {cookie["name"]: cookie["value"] for cookie in self.context.cookies()}
        session_store = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
        return {name: session_store.get(name) for name in COMPARED_SESSION_KEYS}

    def wait_until_idle(self):
        wait_until_no_error(
            lambda: self.proxy.active_post_count or not self.call_probe("isIdle"),
            "A submission is still pending",
        )

    def submit_form(self, form_id):
        """Clicks the submit button. Returns its coordinates, or None if `form_id` is absent."""
        coordinates = self.call_probe("locateButton", form_id)
        if coordinates:
            self.page.mouse.click(*coordinates)
            self.wait_until_idle()
        return coordinates

    def assert_matches_fresh_load(self):
        def compute_diff():
            if not self.page.evaluate("Boolean(document.querySelector('[data-watch]'))"):
                return None
            current_lines, fresh_lines = self.call_probe("serializeCurrentAndFresh")
            return "\n".join(
                unified_diff(current_lines, fresh_lines, "current", "fresh", lineterm="")
            )

        wait_until_no_error(compute_diff, f"{self.page.url} differs from a fresh load")
