"""Client-side navigation between a crew's pages must behave like a full page load."""

import pytest
from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait, follow_link


@pytest.fixture
def page(clients):
    clients.player.evaluate("window.loadedOnce = true")
    return clients.player


def open_tab(page, name):
    page.locator("#tabs").get_by_role("link", name=name, exact=True).click()
    expect(page.locator("#tabs [aria-current]")).to_have_text(name)


def test_tab_opens_scrolled_to_top_and_receives_live_updates(clients, page):
    page.locator("#crew-strip").scroll_into_view_if_needed()
    open_tab(page, "Ledger")
    expect(page).to_have_title("Ledger · Firefly Ledger")
    page.wait_for_function("() => scrollY === 0")
    clients.gm_http.post(f"{clients.bridge_path}ledger/new/", kind="reward", amount=77, why="A tip")
    expect(page.locator("#entries")).to_contain_text("A tip")
    assert page.url.endswith("/ledger/")
    assert page.evaluate("window.loadedOnce")


def test_back_restores_draft_but_tab_link_does_not(page):
    open_tab(page, "Dice")
    page.locator("#tray-expression").fill("s8")
    expect(page.locator("#tray-preview")).to_contain_text("to pass")
    open_tab(page, "More")
    page.go_back()
    expect(page.locator("#tray-expression")).to_have_value("s8")
    open_tab(page, "More")
    open_tab(page, "Dice")
    expect(page.locator("#tray-expression")).to_have_value("")


def test_submission_in_flight_during_navigation_is_stored_once_and_clears_draft(page):
    pending_routes = intercept_posts(page, "**/ledger/new/")
    open_tab(page, "Ledger")
    follow_link(page, "Book an entry")
    page.get_by_label("Kind").select_option("reward")
    page.get_by_label("Amount").fill("40")
    page.get_by_role("button", name="Book it").click()
    open_tab(page, "Manifest")
    page.go_back()
    expect(page.get_by_label("Amount")).to_have_value("40")
    pending_routes.pop().continue_()
    expect(page.locator("#said")).to_contain_text("“Book it” went through")
    expect(page.get_by_label("Amount")).to_have_value("")
    open_tab(page, "Ledger")
    expect(page.locator("#entries tbody tr")).to_have_count(1)


def test_later_navigation_supersedes_pending_navigation(page):
    pending_routes = []
    page.route("**/ledger/", lambda route: pending_routes.append(route))
    page.locator("#tabs").get_by_role("link", name="Ledger").click(no_wait_after=True)
    open_tab(page, "Dice")
    pending_routes.pop().continue_()
    click_and_wait(page, "d20")
    assert page.url.endswith("/dice/")


def test_secret_switch_persists_across_tabs(clients):
    open_tab(clients.gm, "Dice")
    clients.gm.get_by_label("GM only").check()
    open_tab(clients.gm, "More")
    open_tab(clients.gm, "Dice")
    expect(clients.gm.get_by_label("GM only")).to_be_checked()


def test_navigation_without_session_shows_sign_in(page):
    page.context.clear_cookies()
    page.locator("#tabs").get_by_role("link", name="Ledger").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_changed_asset_version_forces_full_page_load(page):
    page.evaluate("document.getElementById('main').dataset.assets = 'older'")
    open_tab(page, "Ledger")
    assert page.evaluate("window.loadedOnce") is None


def test_back_works_after_404_page(clients, page):
    follow_link(page, "All history")
    link = page.locator(".event .says").first
    link.evaluate("(link, url) => (link.href = url)", f"{clients.bridge_path}history/9999/")
    link.click()
    expect(page.get_by_role("heading", name="Nothing out here")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.get_by_role("heading", name="History")).to_be_visible()


def test_download_does_not_navigate(page):
    open_tab(page, "Ledger")
    with page.expect_download():
        page.get_by_role("link", name="CSV").click()
    assert page.url.endswith("/ledger/")


def intercept_posts(page, pattern):
    """Returns a list that collects the paused routes of POSTs matching `pattern`."""
    pending_routes = []
    page.route(
        pattern,
        lambda route: pending_routes.append(route) if route.request.post_data else route.fallback(),
    )
    return pending_routes


def test_double_click_on_link_does_not_click_button_on_next_page(page):
    open_tab(page, "Ledger")
    page.evaluate("""() => addEventListener("page:opened", () => {
      // Disable timers, so that the result does not depend on machine speed.
      window.setTimeout = () => {};
      const button = document.querySelector("main button");
      Object.assign(button.style, { position: "fixed", inset: 0, width: "100%", zIndex: 9 });
      button.onclick = () => (window.wasClicked = true);
    })""")
    box = page.get_by_role("link", name="Book an entry").bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    expect(page.get_by_role("button", name="Book it")).to_be_disabled()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    assert not page.evaluate("window.wasClicked")


def test_late_validation_error_is_not_shown_on_next_pages_form(page):
    pending_routes = intercept_posts(page, "**/ledger/new/")
    open_tab(page, "Ledger")
    follow_link(page, "Book an entry")
    page.get_by_label("Amount").fill("lots")
    page.get_by_role("button", name="Book it").click()
    open_tab(page, "Ledger")
    follow_link(page, "Pay shares")
    pending_routes.pop().continue_()
    expect(page.locator("#notice")).to_contain_text("“Book it” was not done. Amount:")
    expect(page.locator("[aria-invalid]")).to_have_count(0)


def test_submission_response_does_not_cancel_later_navigation(page):
    post_routes, page_routes = intercept_posts(page, "**/ledger/new/"), []
    open_tab(page, "Ledger")
    follow_link(page, "Book an entry")
    page.route("**/dice/", lambda route: page_routes.append(route), times=1)
    page.get_by_label("Kind").select_option("reward")
    page.get_by_label("Amount").fill("40")
    page.get_by_role("button", name="Book it").click()
    page.locator("#tabs").get_by_role("link", name="Dice").click()
    post_routes.pop().continue_()
    expect(page.locator("#said")).to_contain_text("went through")
    assert page.url.endswith("/ledger/new/")
    page_routes.pop().continue_()
    expect(page.locator("#tray")).to_be_visible()


def test_waiting_link_preserves_dice_inputs_and_reveals_roll_button(clients, page):
    character_id = page.locator("[id^=mine-]").get_attribute("id").removeprefix("mine-")
    clients.gm_http.post(
        f"{clients.bridge_path}calls/new/", trait="Spirit", characters=character_id
    )
    page.locator(".called summary").first.click()
    page.locator(".called [name=dice]").first.fill("5")
    for _ in range(2):
        page.evaluate("document.activeElement.blur(), scrollTo(0, 9999)")
        page.locator("#waiting").click()
        expect(page.locator("#waiting")).to_be_hidden()
        now_box, button_box = (
            page.locator(selector).first.bounding_box() for selector in ("#now", ".called button")
        )
        assert button_box["y"] >= now_box["y"] + now_box["height"]
    expect(page.locator(".called [name=dice]").first).to_have_value("5")
