"""Submits a form to every POST URL under double clicks, network faults and concurrent edits."""

import inspect
import io
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pytest
from django.urls import URLResolver

from campaigns.actions import jobs, prepared_jobs, secrets, undo
from campaigns.campaign_file import exporter
from campaigns.models import Job, JobStatus
from campaigns.urls import urlpatterns
from rules.errors import ActionRejectedError
from tests import fake_discord
from tests.browser.walk.browser_client import wait_until_no_error
from tests.browser.walk.scenario_loader import snapshot_rows
from tests.factories import PASSWORD

pytestmark = [pytest.mark.screens, pytest.mark.django_db(transaction=True)]

URLS_WITHOUT_FORM = {
    "home": "only links to forms",
    "host": "its forms post to other URLs",
    "wall": "read-only",
    "web_manifest": "read-only",
    "demo": "signs in on GET",
}
# The admin change views share one form class, so one URL covers them.
ADMIN_URL_NAMES = ["admin:campaigns_character_change"]

GENERATED_VALUE = None
# Input values by "field" or "url_name.field". probe.js generates values for other required
# fields, and for those set to GENERATED_VALUE.
FIELD_VALUES = {
    "password": PASSWORD,
    "amount": "12",
    "expression": "s8",
    "username": "Ada",
    "table_links.address": "https://example.com/setting",
    "write_job.destination": GENERATED_VALUE,
    "pass_days.days": "2",
    "set_die.die": GENERATED_VALUE,
    "call_for.trait": "Notice",
    "set_trait.name": "Notice",
    "set_trait.die": "d8",
    # Not a preset: adding one removes it from the list, so a retry would submit different data.
    "add_edge.name": "Alertness",
    "add_effect.name": "Alertness",
    "add_effect.modifier": "+2",
    "paste.text": "Edges: Elan",
    "move_world.bearing": GENERATED_VALUE,
    "account.name": "Bea",
    "account.password": "",
    "account.current": PASSWORD,
    "discord.url": fake_discord.WEBHOOK_URL,
    "delete_campaign.name": "Drift",
}

# Each submission creates a new row or session, so two users' submissions do not conflict.
REPEATABLE_URL_NAMES = {
    *("tray", "skill_roll", "give_benny", "book_entry", "notes", "write_job", "add_character"),
    *("add_world", "add_crew", "new_campaign", "import_campaign", "join", "sign_in", "sign_out"),
    *("test_discord", "post_recap"),
    *("sign_in_to_join", "invite", "member_link", "account_link", "view_as_player"),
    *("add_paragraph", "purse", "note_on_contact", "record_favour"),
    *("record_damage", "chance_find", "paste"),
    # A world's position is cosmetic, so the last write wins.
    "move_world",
}


def edit_job(game, job_id):
    if Job.objects.get(pk=job_id).status == JobStatus.PREPARED:
        prepared_jobs.save_job(game.gm, job_id=job_id, values={"rate": 77})
    else:
        jobs.set_terms(game.gm, job_id=job_id, terms={"rate": 77})


def edit_note(game, note_id):
    secrets.edit_note(game.gm, note_id=note_id, text="Changed")


# Maps a URL kwarg to a concurrent edit of that row, after which the form must be rejected.
CONCURRENT_EDITS = {"job_id": edit_job, "note_id": edit_note}
# These forms depend on no field that CONCURRENT_EDITS changes.
NON_CONFLICTING_URL_NAMES = {"recover", "rewrite_job", "favour"}


def iterate_post_url_names(patterns=urlpatterns):
    """Yields the names of POST URLs. A view that declares no `methods` counts as one."""
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from iterate_post_url_names(entry.url_patterns)
        elif "POST" in inspect.getclosurevars(entry.callback).nonlocals.get("methods", ["POST"]):
            yield entry.name


class StateSnapshot(NamedTuple):
    rows: set[str]
    session: dict


class FormDriver:
    """Submits one form from the `primary` client. `secondary` acts as a concurrent user."""

    def __init__(self, url_name, form, proxy, browser_clients):
        self.url_name, self.form, self.proxy = url_name, form, proxy
        self.scenario, self.game = form.scenario, form.scenario.game
        self.primary, self.secondary = browser_clients

    def reset_scenario(self):
        # A live update from the previous scenario must not reload the page during navigation.
        self.proxy.clear_faults()
        self.proxy.delay_updates = True
        self.scenario.restore()
        self.primary.open_page(self.form.page_path, self.scenario.session_keys["primary"])
        self.proxy.clear_faults()
        self.fill_form(self.primary)
        return self.snapshot_state()

    def fill_form(self, browser_client, variant=0):
        prefix = f"{self.url_name}."
        values = {key.removeprefix(prefix): value for key, value in FIELD_VALUES.items()}
        if self.url_name == "import_campaign":
            exporter.write_campaign(self.game.campaign_id, file := io.BytesIO())
            values["file"] = file.getvalue().decode()
        browser_client.call_probe("fillForm", self.form.id, values, variant)
        if browser_client.page.locator("[hx-get]").count():
            # Wait for the htmx preview, which moves the submit button.
            browser_client.assert_matches_fresh_load()

    def snapshot_state(self):
        return StateSnapshot(snapshot_rows(), self.primary.session)

    def submit_form(self):
        return self.primary.submit_form(self.form.id)

    def get_error_text(self):
        feedback = self.primary.call_probe("readFeedback")
        return feedback["error"] or feedback["notice"]

    def assert_succeeded(self, expected_state):
        wait_until_no_error(self.get_error_text, "The write succeeded, but the page shows an error")
        self.primary.wait_until_idle()
        assert snapshot_rows() == expected_state.rows
        assert self.primary.session == expected_state.session


def check_submit_back_and_undo(driver):
    """Returns the state after one submission, which is the other checks' `expected_state`."""
    primary, secondary, initial_state = driver.primary, driver.secondary, driver.reset_scenario()
    secondary.open_page(driver.game.build_url("bridge"), driver.scenario.session_keys["player"])
    assert driver.submit_form()
    assert not driver.get_error_text()
    expected_state = driver.snapshot_state()
    assert expected_state != initial_state
    primary.assert_matches_fresh_load()
    secondary.assert_matches_fresh_load()

    if primary.page.url == driver.proxy.url + driver.form.page_path:
        primary.leave_page()
    primary.page.go_back()
    primary.wait_until_idle()
    primary.assert_matches_fresh_load()
    assert driver.snapshot_state() == expected_state, "Back resubmitted the form"
    assert primary.call_probe("readFeedback")["dirtyFields"] == [], "Back restored submitted values"
    check_retry(driver)

    with suppress(ActionRejectedError):
        undo.undo_action(driver.game.gm)
        primary.assert_matches_fresh_load()
        secondary.assert_matches_fresh_load()
    secondary.leave_page()
    return expected_state


def check_double_click(driver, expected_state):
    driver.reset_scenario()
    coordinates = driver.primary.call_probe("locateButton", driver.form.id)
    driver.primary.page.mouse.dblclick(*coordinates)
    driver.primary.wait_until_idle()
    driver.assert_succeeded(expected_state)
    # A slower second click hits whichever element is now at the same coordinates.
    driver.primary.assert_matches_fresh_load()
    driver.primary.page.mouse.click(*coordinates)
    driver.primary.wait_until_idle()
    driver.assert_succeeded(expected_state)


def check_network_faults(driver, expected_state):
    primary, proxy, initial_state = driver.primary, driver.proxy, driver.reset_scenario()
    # The page sends an Only-Ask status check, unless that would upload a file again.
    checks_status = driver.url_name != "import_campaign"
    button_value = primary.call_probe("getButtonValue", driver.form.id)

    def wait_for_error_text(text):
        wait_until_no_error(
            lambda: text not in driver.get_error_text(), f"The error text does not contain “{text}”"
        )
        primary.wait_until_idle()

    proxy.drop_mode = "requests"
    driver.submit_form()
    wait_for_error_text("did not go through" if checks_status else "No answer")
    assert driver.snapshot_state() == initial_state

    proxy.drop_mode = "responses"
    for _ in range(2):
        if primary.call_probe("getButtonValue", driver.form.id) == button_value:
            driver.submit_form()
        wait_for_error_text("No answer")
        assert snapshot_rows() == expected_state.rows
        primary.assert_matches_fresh_load()

    proxy.drop_mode = ""
    if checks_status:
        primary.page.evaluate("dispatchEvent(new Event('online'))")
    else:
        driver.submit_form()
    driver.assert_succeeded(expected_state)


def check_network_faults_without_scripts(driver, expected_state):
    """The browser shows the proxy's 502 page, and a reload resubmits the form."""
    initial_state = driver.reset_scenario()
    driver.proxy.drop_mode = "requests"
    driver.submit_form()
    assert driver.snapshot_state() == initial_state
    for drop_mode in ("responses", ""):
        driver.proxy.drop_mode = drop_mode
        driver.primary.page.reload()
        driver.assert_succeeded(expected_state)
    assert "/change/" not in driver.primary.page.url


def check_stale_submission(driver, concurrent_action, *, may_write, must_reject=False):
    """Submits the form after `concurrent_action`, before the page receives the live update."""
    driver.reset_scenario()
    driver.proxy.delay_updates = True
    concurrent_action()
    concurrent_state = driver.snapshot_state()
    driver.submit_form()
    error_text, has_written = driver.get_error_text(), driver.snapshot_state() != concurrent_state
    assert not (has_written and error_text), (
        f"The write succeeded, but the page shows an error: {error_text}"
    )
    assert may_write or not has_written, "The stale submission was applied"
    assert error_text or not must_reject
    assert (
        has_written
        or error_text
        or driver.primary.call_probe("readFeedback")["status"]
        or may_write
    ), "The submission produced no feedback"
    driver.proxy.clear_faults()
    if error_text:
        driver.primary.assert_matches_fresh_load()
        check_retry(driver)


def check_retry(driver):
    """Asserts that a retry succeeds, unless the form is absent or also fails on a fresh load."""
    driver.primary.wait_until_idle()
    driver.fill_form(driver.primary)
    initial_state = driver.snapshot_state()
    if driver.submit_form() and (error_text := driver.get_error_text()):
        assert driver.snapshot_state() == initial_state, (
            f"The write succeeded, but the page shows an error: {error_text}"
        )
        driver.primary.page.goto(driver.proxy.url + driver.form.page_path)
        driver.fill_form(driver.primary)
        assert not driver.submit_form() or driver.get_error_text(), (
            f"The retry succeeded only after a reload: {error_text}"
        )


@pytest.fixture(scope="module")
def browser_clients(create_browser_client):
    return create_browser_client(), create_browser_client()


@pytest.fixture
def driver(url_name, scenarios, proxy, browser_clients):
    form = next(
        (scenario.forms[url_name] for scenario in scenarios.values() if url_name in scenario.forms),
        None,
    )
    assert form, f"No scenario renders a form for {url_name}. Add one to scenarios.py."
    yield FormDriver(url_name, form, proxy, browser_clients)
    proxy.clear_faults()
    for browser_client in browser_clients:
        browser_client.leave_page()


@pytest.mark.parametrize(
    "url_name",
    [
        *(name for name in iterate_post_url_names() if name not in URLS_WITHOUT_FORM),
        *ADMIN_URL_NAMES,
    ],
)
def test_form_is_idempotent_reports_its_status_and_allows_retry(driver):
    def submit_from_secondary():
        driver.secondary.open_page(driver.form.page_path, driver.scenario.session_keys["secondary"])
        driver.fill_form(driver.secondary, variant=1)
        assert driver.secondary.submit_form(driver.form.id)
        driver.secondary.leave_page()

    expected_state = check_submit_back_and_undo(driver)
    check_double_click(driver, expected_state)
    if driver.url_name in ADMIN_URL_NAMES:
        check_network_faults_without_scripts(driver, expected_state)
    else:
        check_network_faults(driver, expected_state)
    check_stale_submission(
        driver, submit_from_secondary, may_write=driver.url_name in REPEATABLE_URL_NAMES
    )
    for kwarg_name in CONCURRENT_EDITS.keys() & driver.form.url_kwargs.keys():
        concurrent_action = partial(
            CONCURRENT_EDITS[kwarg_name], driver.game, driver.form.url_kwargs[kwarg_name]
        )
        is_non_conflicting = driver.url_name in NON_CONFLICTING_URL_NAMES
        check_stale_submission(
            driver,
            concurrent_action,
            may_write=is_non_conflicting,
            must_reject=not is_non_conflicting,
        )
