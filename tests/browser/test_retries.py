"""Recovery from form submissions that are delayed, dropped or rejected."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait, follow_link, post_roll
from tests.servers import PASSWORD

# `faults.submission` applies to a form POST, and `faults.status_check` to an Only-Ask POST.
INJECT_FAULTS_SCRIPT = """(faults) => {
  const originalFetch = (window.originalFetch ??= fetch);
  window.network = { ...faults, responseCount: 0, resolvers: [] };
  window.fetch = async (url, options) => {
    if (options?.method !== "POST") return originalFetch(url, options);
    const fault = options.headers["Only-Ask"] ? network.status_check : network.submission;
    if (fault === "drop_request") throw new TypeError();
    const response = await originalFetch(url, options);
    network.responseCount++;
    if (fault === "drop_response") throw new TypeError();
    if (fault === "delay_response") await new Promise((resolve) => network.resolvers.push(resolve));
    return response;
  };
}"""


def inject_faults(page, **faults):
    page.evaluate(INJECT_FAULTS_SCRIPT, faults)


def wait_for_delayed_response(page):
    page.wait_for_function("() => network.resolvers.length")


def release_responses(page):
    page.evaluate("network.submission = null")
    page.evaluate("network.resolvers.forEach((resolve) => resolve())")
    page.wait_for_function("() => !sending.busy()")


def click_button(page, name):
    page.get_by_role("button", name=re.compile(rf"^\s*{name}")).first.click()


def load_page(page, clients, path=""):
    """Does a full page load, which aborts requests in flight, unlike client-side navigation."""
    page.goto(page.url.split("/crew/")[0] + clients.bridge_path + path)


def count_events(clients, text):
    post_roll(clients, "Afterwards")
    expect(clients.gm.locator(".news")).to_contain_text("Afterwards")
    return clients.gm.locator(".news .event", has_text=text).count()


def submit_ledger_entry(page, **faults):
    page.goto(page.url + "ledger/new/")
    income_kind = page.locator("[label='Money in'] option").first.get_attribute("value")
    page.locator("[name=kind]").select_option(income_kind)
    page.locator("[name=amount]").fill("77")
    page.locator("[name=why]").fill("Goats")
    inject_faults(page, **faults)
    click_button(page, "Book it")


def fill_dice_tray(page, first_face="5"):
    follow_link(page, "Dice")
    page.locator("#tray-label").fill("Ambush")
    page.locator("#tray summary").click()
    page.locator("#tray-die1").fill(first_face)
    page.locator("#tray-die2").fill("3")


@pytest.mark.parametrize("fault", ["delay_response", "drop_response"])
def test_next_page_confirms_stored_submission_and_back_does_not_restore_draft(clients, fault):
    page = clients.player
    submit_ledger_entry(page, submission=fault, status_check="drop_request")
    page.wait_for_function("() => network.responseCount")
    load_page(page, clients)
    expect(page.locator("#said")).to_contain_text("“Book it” went through")
    page.go_back()
    expect(page.locator("[name=amount]")).to_have_value("")
    assert count_events(clients, "Goats") == 1


def test_draft_resubmitted_before_status_check_is_stored_once(clients):
    page = clients.player
    submit_ledger_entry(page, submission="delay_response")
    wait_for_delayed_response(page)
    page.route(
        "**/ledger/new/",
        lambda route: route.abort() if "only-ask" in route.request.headers else route.continue_(),
    )
    load_page(page, clients)
    expect(page.locator("#notice")).to_contain_text("No answer from the server about “Book it”")
    page.go_back()
    expect(page.locator("[name=amount]")).to_have_value("77")
    click_button(page, "Book it")
    expect(page).not_to_have_url(re.compile("/new/"))
    assert count_events(clients, "Goats") == 1


def test_unsent_submission_is_reported_on_next_page_only(clients):
    page = clients.player
    follow_link(page, "Dice")
    inject_faults(page, submission="delay_response")
    click_button(page, "d20")
    wait_for_delayed_response(page)
    click_button(page, "d100")
    load_page(page, clients)
    expect(page.locator("#said")).to_contain_text("“d20” went through")
    expect(page.locator("#notice")).to_contain_text("“d100” did not go through")
    with page.expect_response(lambda response: "only-ask" in response.request.headers):
        load_page(page, clients, "dice/")
    assert count_events(clients, "d100") == 0
    expect(page.locator("#notice")).to_be_empty()


def test_signed_out_user_sees_unknown_status_instead_of_failure(clients):
    page = clients.player
    submit_ledger_entry(page, submission="delay_response")
    wait_for_delayed_response(page)
    page.context.clear_cookies(name=re.compile("^firefly_session_"))
    page.goto(page.url.split("/crew/")[0] + "/sign-in/")
    expect(page.locator("#notice")).to_contain_text("No answer from the server about “Book it”")


def test_dropped_submission_is_not_replayed_for_later_click(clients):
    gm = clients.gm
    follow_link(gm, "Dice")
    click_and_wait(gm, "s8")
    inject_faults(gm, submission="drop_request")
    click_button(gm, "Spend a Benny")
    expect(gm.locator("#notice")).to_contain_text("did not go through")
    inject_faults(gm)
    click_and_wait(gm, "s10")
    with gm.expect_response(
        lambda response: (
            response.request.method == "POST" and "only-ask" not in response.request.headers
        )
    ) as response_info:
        action = gm.locator(".last-roll form").first.get_attribute("action")
        click_button(gm, "Spend a Benny")
    assert response_info.value.url.endswith(action)
    assert response_info.value.ok


def test_typed_dice_are_not_resubmitted_during_delayed_response(clients):
    page = clients.player
    fill_dice_tray(page)
    inject_faults(page, submission="delay_response")
    click_button(page, "s8")
    wait_for_delayed_response(page)
    click_button(page, "s10")
    page.locator("#tray-die1").fill("5")
    release_responses(page)
    assert count_events(clients, "Ambush") == 1
    assert clients.gm.locator(".news .event", has_text="physical dice").count() == 1
    expect(page.locator("#tray-die1")).to_have_value("5")


@pytest.mark.parametrize(("first_face", "fault"), [("9", "delay_response"), ("5", "drop_request")])
def test_typed_dice_are_restored_after_rejection_or_dropped_request(clients, first_face, fault):
    page = clients.player
    fill_dice_tray(page, first_face)
    inject_faults(page, submission=fault)
    click_button(page, "s8")
    if fault == "delay_response":
        wait_for_delayed_response(page)
        expect(page.locator("#tray-die1")).to_have_value("")
        release_responses(page)
    expect(page.locator("[data-error], #notice:not(:empty)")).to_be_visible()
    expect(page.locator("#tray-die1")).to_have_value(first_face)
    expect(page.locator("#tray-label")).to_have_value("Ambush")


def test_recovered_submission_clears_dice_inputs(clients):
    page = clients.player
    fill_dice_tray(page)
    inject_faults(page, submission="drop_response")
    click_button(page, "s8")
    expect(page.locator("#said")).to_contain_text("That went through")
    expect(page.locator("#tray-die1")).to_have_value("")


def test_reverting_field_to_original_value_counts_as_edit(clients):
    gm, page = clients.gm, clients.player
    page.goto(page.url + "characters/")
    follow_link(page, "Edit Flint")
    gm.goto(page.url)
    piloting = page.locator("[name=piloting]")
    original_value = piloting.input_value()
    piloting.select_option("d10")
    gm.locator("[name=piloting]").select_option("d12")
    click_and_wait(gm, "Save")
    expect(piloting.locator("[selected]")).to_have_attribute("value", "d12")
    piloting.select_option(original_value)
    editor_url = page.url
    click_button(page, "Save")
    expect(page.locator("[data-error]")).to_contain_text("Somebody changed this to “d12”")
    expect(page.locator("[name=initial-piloting]")).to_have_value("d12")
    click_and_wait(page, "Save")
    gm.goto(editor_url)
    expect(gm.locator("[name=piloting]")).to_have_value(original_value)


@pytest.mark.parametrize("is_form_retained", [True, False])
def test_non_field_error_clears_on_next_event(clients, is_form_retained):
    page = clients.player
    if is_form_retained:
        follow_link(page, "Dice")
    else:
        click_and_wait(clients.gm, "Month end")
    # Delay the POST until the page is stale.
    pending_routes = []
    page.route(
        "**/crew/**",
        lambda route: (
            pending_routes.append(route) if route.request.method == "POST" else route.continue_()
        ),
    )
    click_button(page, "Roll")
    if not is_form_retained:
        click_and_wait(clients.gm, "Cancel")
        expect(page.locator("#procedure")).to_have_count(0)
    page.wait_for_function("() => sending.busy()")
    page.evaluate("addEventListener('live:current', () => (window.isCurrent = !sending.busy()))")
    pending_routes[0].continue_()
    page.wait_for_function("() => window.isCurrent")
    error_message = page.locator("[data-error]" if is_form_retained else "#notice:not(:empty)")
    expect(error_message).to_be_visible()
    post_roll(clients, "Next")
    expect(page.locator("#now")).to_contain_text("Next")
    expect(error_message).to_have_count(0)


def test_notices_do_not_overlap_pinned_result(clients):
    page = clients.player
    post_roll(clients, "Newest")
    expect(page.locator("#now")).to_contain_text("Newest")
    inject_faults(page, submission="drop_request")
    click_button(page, "Repair")
    expect(page.locator("#notice")).to_contain_text("did not go through")
    expect(page.locator("html")).to_have_class(re.compile("now-pinned"))
    page.evaluate("sending.say('Good news')")
    for y in (0, 2000):
        page.evaluate("(y) => scrollTo(0, y)", y)
        now_box, status_box, notice_box = (
            page.locator(f"#{element_id}").bounding_box()
            for element_id in ("now", "said", "notice")
        )
        assert now_box["y"] + now_box["height"] <= status_box["y"]
        assert status_box["y"] + status_box["height"] <= notice_box["y"]


@pytest.mark.parametrize("status_check", [None, "drop_request"])
def test_join_with_lost_response_redirects_to_bridge(site, clients, open_page, status_check):
    page = open_page(site[0].url + clients.gm_http.create_invite(clients.bridge_path))
    page.get_by_label("Your name").fill(f"Zoe {status_check}")
    page.get_by_label("Password").fill(PASSWORD)
    inject_faults(page, submission="drop_response", status_check=status_check)
    click_button(page, "Come aboard")
    if status_check:
        expect(page.locator("#notice")).to_contain_text("No answer")
        assert PASSWORD.split()[0] not in page.evaluate("JSON.stringify(sessionStorage)")
        inject_faults(page)
        click_button(page, "Come aboard")
    expect(page).to_have_url(site[0].url + clients.bridge_path)


def test_preview_that_moves_roll_button_disables_it(clients):
    page = clients.player
    follow_link(page, "Dice")
    button = page.locator("#tray .primary")
    button.evaluate("(button) => button.scrollIntoView({ block: 'center' })")
    expect(button).to_be_enabled()
    page.evaluate("""() => addEventListener("htmx:afterSwap", () => {
      const button = document.querySelector("#tray .primary");
      window.ariaDisabled ||= button.getAttribute("aria-disabled");
    })""")
    page.locator("#tray-expression").fill("s8")
    expect(page.locator("#tray-preview")).to_contain_text("to pass")
    assert page.evaluate("window.ariaDisabled") == "true"
