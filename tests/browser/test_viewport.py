"""The latest result and pending controls stay fully inside a small viewport."""

import pytest
from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait, follow_link, post_roll, type_dice, write_job

PINNED_HEIGHT_SCRIPT = """() => [...document.querySelectorAll("body *")]
  .filter((element) => ["sticky", "fixed"].includes(getComputedStyle(element).position))
  .filter((element) => element.id !== "said")
  .reduce((sum, element) => sum + element.offsetHeight, 0)"""


@pytest.fixture
def phone(clients):
    clients.player.set_viewport_size({"width": 360, "height": 600})
    return clients.player


def scroll_to_bottom(page):
    page.evaluate("scrollTo(0, document.body.scrollHeight)")


@pytest.mark.parametrize("tab", ["Bridge", "Dice"])
def test_latest_roll_stays_pinned_within_third_of_viewport(clients, phone, tab):
    follow_link(phone, tab)
    for label in ("First", "Second", "Third"):
        post_roll(clients, label)
        expect(phone.locator("#now")).to_contain_text(label)
        scroll_to_bottom(phone)
    expect(phone.locator("#now")).to_be_in_viewport(ratio=0.99)
    assert 150 < phone.evaluate(PINNED_HEIGHT_SCRIPT) <= 200


def test_long_receipt_is_fully_visible_and_unpinned(clients, phone):
    clients.gm_http.post(f"{clients.bridge_path}ledger/new/", kind="fine", amount=5000)
    write_job(clients.gm, "Freight", "Pumps", 40, destination="Osiris (Alliance)")
    click_and_wait(phone, "Accept")
    click_and_wait(clients.gm, "Fly to Osiris")
    click_and_wait(phone, "Deliver all")
    expect(phone.locator("#now")).to_contain_text("288p goes to debt")
    expect(phone.locator("#now")).to_be_in_viewport(ratio=0.99)
    assert phone.evaluate(PINNED_HEIGHT_SCRIPT) <= 200


@pytest.mark.parametrize("height", [600, 480])
def test_enter_submits_typed_dice_and_second_enter_is_rejected(phone, height):
    phone.set_viewport_size({"width": 360, "height": height})
    follow_link(phone, "Dice")
    phone.locator("#tray-expression").fill("s8")
    phone.locator("#tray summary").click()
    phone.locator("#tray-die1").fill("7")
    phone.locator("#tray-die2").fill("2")
    phone.keyboard.press("Enter")
    expect(phone.locator("#now")).to_contain_text("rolls 7")
    expect(phone.locator("#now")).to_be_in_viewport(ratio=0.99)
    expect(phone.locator("#tray [aria-disabled]")).to_have_count(0)
    phone.locator("#tray-die2").press("Enter")
    expect(phone.locator("#tray")).to_contain_text("Type what each die showed")
    expect(phone.locator("#now")).to_contain_text("rolls 7")


def test_keep_button_appears_below_roll_button_position(clients, phone):
    click_and_wait(clients.gm, "Month end")
    roll_box = clients.gm.get_by_role("button", name="Roll", exact=True).bounding_box()
    click_and_wait(phone, "Roll")
    assert (
        clients.gm.get_by_role("button", name="Keep").bounding_box()["y"]
        > roll_box["y"] + roll_box["height"]
    )


def test_pending_dice_and_keep_button_are_both_in_viewport(clients, phone):
    click_and_wait(clients.gm, "Month end")
    type_dice(phone, "5/2")
    for locator in (phone.locator("#procedure .throw"), phone.get_by_role("button", name="Keep")):
        expect(locator).to_be_in_viewport(ratio=0.99)


def test_two_clicks_800_ms_apart_make_two_rolls(clients, phone):
    follow_link(phone, "Dice")
    button_box = phone.get_by_role("button", name="s8").bounding_box()
    for _ in range(2):
        phone.mouse.click(button_box["x"] + 9, button_box["y"] + 9)
        phone.wait_for_timeout(800)
    assert "Benny" not in clients.gm.locator(".news").text_content()
    expect(clients.gm.locator(".news .event", has_text="s8: Flint rolls")).to_have_count(2)


def test_latest_result_stays_in_desktop_viewport(clients):
    write_job(clients.gm, "Freight", "Pumps", 40, destination="Osiris (Alliance)")
    scroll_to_bottom(clients.gm)
    assert clients.gm.evaluate("scrollY") > 100
    expect(clients.gm.locator("#now")).to_be_in_viewport(ratio=0.99)


def test_double_font_size_causes_no_wrapping_or_overflow(phone):
    phone.evaluate("document.documentElement.style.fontSize = '200%'")
    world_label = phone.locator(".gauges b").first
    assert world_label.evaluate(
        "(element) => element.offsetHeight < 1.5 * parseFloat(getComputedStyle(element).fontSize)"
    )
    assert phone.locator("#tabs").evaluate("(element) => element.scrollWidth <= innerWidth")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_waiting_link_scrolls_pending_roll_into_viewport(clients, phone):
    click_and_wait(phone, "Repair")
    scroll_to_bottom(phone)
    click_and_wait(clients.gm, "Month end")
    click_and_wait(clients.gm, "Roll")
    scroll_to_bottom(phone)
    expect(phone.locator("#waiting")).to_contain_text("Flint: keep the result")
    phone.locator("#waiting").click()
    expect(phone.get_by_role("button", name="Keep")).to_be_in_viewport()
