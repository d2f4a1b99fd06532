import os
import re
import shutil
from dataclasses import dataclass
from functools import partial

import pytest
from playwright.sync_api import Page, expect, sync_playwright

from tests.conftest import create_temporary_database
from tests.servers import USE_FAST_PASSWORD_HASHER, HttpClient, Server, build_patched_launcher

PHONE_VIEWPORT, DESKTOP_VIEWPORT = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
# The headless shell needs 25% of the full browser's CPU time to start, and 50% to load a page.
CHROMIUM_EXECUTABLES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=10_000)


# Module scope: while Playwright's event loop runs, ORM queries raise SynchronousOnlyOperation.
@pytest.fixture(scope="module")
def launch_browser():
    names = [os.environ.get("CHROMIUM", ""), *CHROMIUM_EXECUTABLES]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium: put it on PATH, or set CHROMIUM")
    with sync_playwright() as playwright:
        yield partial(playwright.chromium.launch, executable_path=path)


@pytest.fixture(scope="module")
def site(launch_browser, tmp_path_factory):
    """Yields a running server, its host's HTTP client, and an HTTP client for a player."""
    data_directory = tmp_path_factory.mktemp("site") / "data"
    launcher = build_patched_launcher(USE_FAST_PASSWORD_HASHER)
    with (
        create_temporary_database() as url,
        Server(data_directory, database_url=url, launcher=launcher) as server,
    ):
        yield server, server.create_host(), HttpClient(server)


def _is_unexpected_error(message):
    # Chromium logs 4xx responses and network errors, which some tests cause deliberately.
    is_expected = re.search(
        r"status of 4(0[134]|22)|net::ERR_|htmx:(sendError|afterRequest)", message.text
    )
    return (
        message.type == "error"
        and not is_expected
        and not getattr(message.page, "is_running_axe", False)
    )


@pytest.fixture
def open_page(launch_browser):
    """Yields a page factory. Script errors and cross-origin requests fail the test."""
    browser, errors = launch_browser(), []

    def open_in_new_context(url, http_client=None, viewport=PHONE_VIEWPORT, **options):
        context = browser.new_context(viewport=viewport, **options)
        origin = "/".join(url.split("/")[:3])
        cookies = http_client.cookies.items() if http_client else ()
        context.add_cookies(
            [{"name": name, "value": value, "url": origin} for name, value in cookies]
        )
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on(
            "console", lambda message: _is_unexpected_error(message) and errors.append(message.text)
        )
        page.on(
            "request", lambda request: request.url.startswith(origin) or errors.append(request.url)
        )
        page.goto(url)
        return page

    yield open_in_new_context
    # Not context.close(), which can hang while a page is navigating.
    browser.close()
    assert errors == []


@dataclass
class CampaignClients:
    gm: Page
    player: Page
    gm_http: HttpClient
    bridge_path: str


@pytest.fixture
def clients(site, open_page):
    """Creates a campaign and opens its bridge as the GM (desktop) and the captain (phone)."""
    server, host, player = site
    host, bridge_path = host.copy_client(), host.copy_client().create_campaign(hands="Sparrow")
    player.connection.close()
    player.accept_invite(host.create_invite(bridge_path))
    url = server.url + bridge_path
    return CampaignClients(
        open_page(url, host, DESKTOP_VIEWPORT), open_page(url, player), host, bridge_path
    )
