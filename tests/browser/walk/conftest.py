import pytest
from django.db import connection
from django.test import override_settings

from tests.browser.walk.browser_client import BrowserClient
from tests.browser.walk.fault_proxy import serve_app
from tests.browser.walk.scenario_loader import LazyScenarios
from tests.browser.walk.scenarios import SCENARIO_BUILDERS


@pytest.fixture(scope="module")
def proxy(launch_browser, django_db_setup, django_db_blocker):
    if connection.vendor != "sqlite":
        pytest.skip("needs SQLite, whose backup API restores a scenario quickly")
    with (
        pytest.MonkeyPatch.context() as patch,
        override_settings(WHITENOISE_MAX_AGE=3600),
        django_db_blocker.unblock(),
    ):
        # Playwright's event loop only runs inside its own calls, so queries block nothing.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        # Fixed die faces make each submission deterministic.
        patch.setattr("campaigns.procedures.dice.generate_face", lambda sides: min(sides, 3))
        # A page over the poll limit retries on a timer, and probe.js freezes timers.
        patch.setattr("firefly.server.gateway.MAX_POLLS_PER_ACCOUNT", 200)
        # The retry after a poll timeout also uses a timer.
        patch.setattr("firefly.server.gateway.POLL_TIMEOUT_SECONDS", 3600)
        with serve_app() as proxy:
            yield proxy


@pytest.fixture(scope="module")
def scenarios(proxy):
    return LazyScenarios(SCENARIO_BUILDERS)


@pytest.fixture(scope="module")
def script_errors():
    return []


@pytest.fixture(scope="module")
def create_browser_client(launch_browser, proxy, script_errors):
    browser = launch_browser(
        args=["--disable-gpu", "--disable-software-rasterizer", "--process-per-site"]
    )
    yield lambda: BrowserClient(browser, proxy, script_errors)
    browser.close()


@pytest.fixture(autouse=True)
def assert_no_script_errors(script_errors):
    script_errors.clear()
    yield
    assert script_errors == []
