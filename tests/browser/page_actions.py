"""Playwright helpers for common user actions."""

import re

from playwright.sync_api import expect


def wait_for_new_revision(page, revision):
    """Waits until the page is past `revision`, with no submission or navigation pending."""
    expect(page.locator("#main")).not_to_have_attribute("data-revision", revision)
    page.wait_for_function("() => document.readyState === 'complete' && !sending.busy()")


def click_and_wait(page, name):
    """Clicks the first button whose name starts with the regex `name`, and awaits the update."""
    button = page.get_by_role("button", name=re.compile(rf"^\s*{name}")).first
    button.wait_for()
    revision = page.locator("#main").get_attribute("data-revision")
    button.click()
    wait_for_new_revision(page, revision)


def follow_link(page, name):
    page.get_by_role("link", name=re.compile(rf"^\s*{name}")).first.click()
    page.wait_for_function("() => !document.querySelector('.opening') && !navigation.transition")
    page.wait_for_load_state()


def open_world(page, name):
    follow_link(page, "Choose a course")
    page.locator("#worlds").get_by_role("link", name=name).click()
    expect(page.locator("#world h2")).to_contain_text(name)
    page.wait_for_load_state()


def type_dice(page, dice, form="#roll"):
    details = page.locator(f"{form} details.typed")
    if details.get_attribute("open") is None:
        details.locator("summary").click()
    for field, faces in zip(details.locator("input").all(), dice.split("/"), strict=True):
        field.fill(faces)
    revision = page.locator("#main").get_attribute("data-revision")
    details.get_by_role("button").click()
    wait_for_new_revision(page, revision)


def play_month_end(gm, player, test_dice, conditions_dice="3/4"):
    follow_link(gm, "Type dice for month end")
    type_dice(gm, conditions_dice)
    expect(player.get_by_role("heading", name="Monthly test")).to_be_visible()
    type_dice(player, test_dice)
    click_and_wait(player, "Keep")


def write_job(gm, kind, title, quantity, destination=None):
    for link in ("More", "Your own jobs", "Write a job"):
        follow_link(gm, link)
    gm.get_by_label("Kind").select_option(label=kind)
    gm.get_by_label("What it is").fill(title)
    gm.get_by_label("Quantity").fill(str(quantity))
    if destination:
        gm.get_by_label("Destination").select_option(label=destination)
    click_and_wait(gm, "Offer it now")


def post_roll(clients, label):
    """Rolls as the GM over HTTP, so that both pages receive the roll as a live update."""
    response = clients.gm_http.post(
        f"{clients.bridge_path}dice/tray/", label=label, expression="s8"
    )
    assert response.status == 302
