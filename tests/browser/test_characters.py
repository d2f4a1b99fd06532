"""Rolls that use a character's Edges and support, made by that character's player."""

import pytest
from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait, follow_link, type_dice
from tests.servers import HttpClient


def paste_edges(clients, edges):
    page = clients.player
    for link in ("More", "Crew", "Edit Flint", "Paste a stat block"):
        follow_link(page, link)
    page.get_by_label("Stat block").fill(f"Edges: {edges}")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".edges")).to_contain_text(edges)
    page.wait_for_load_state()
    click_and_wait(page, "Fill in the sheet")


def test_networking_with_selected_edge_takes_three_clicks(clients):
    paste_edges(clients, "Streetwise")
    page = clients.player
    page.locator("#port").get_by_label("+2 Streetwise").check()
    click_and_wait(page, "Network for work")
    expect(clients.gm.locator("#procedure")).to_contain_text("+2 Streetwise")
    click_and_wait(page, "Keep")
    expect(page.locator("#procedure")).to_have_count(0)


def test_called_roll_applies_support_from_another_player(clients, site, open_page):
    gm, captain = clients.gm, clients.player
    guest = HttpClient(site[0]).accept_invite(
        clients.gm_http.create_invite(clients.bridge_path), "Kit", character_name="Sparrow"
    )
    pilot = open_page(captain.url, guest)
    follow_link(gm, "Call for a roll")
    gm.get_by_label("Trait").fill("Persuasion")
    gm.get_by_label("Sparrow").uncheck()
    gm.get_by_label("Modifier").fill("-1")
    click_and_wait(gm, "Call for it")
    click_and_wait(captain, "Ask for help$")
    type_dice(pilot, "3/5", "form[id^=support-]")
    expect(captain.locator("form.called")).to_contain_text("+1 Support from Sparrow")
    type_dice(captain, "4/2", "form.called")
    expect(pilot.locator("#now")).to_contain_text("Flint rolls 4, success")
    expect(captain.locator(".last-roll")).to_contain_text("-1 Situation")
    expect(captain.get_by_role("button", name="Strike -1 Situation")).to_have_count(0)
    follow_link(gm, "Persuasion: Flint rolls 4")
    click_and_wait(gm, "Strike -1 Situation")
    for page in (captain, pilot):
        expect(page.locator("#now")).to_contain_text("stands at 5")


@pytest.mark.parametrize("alignment", ["start", "center", "end"])
def test_pinned_result_does_not_cover_a_button_during_its_click(clients, alignment):
    gm, captain = clients.gm, clients.player
    follow_link(gm, "Call for a roll")
    gm.get_by_label("Trait").fill("Persuasion")
    click_and_wait(gm, "Call for it")
    details = captain.locator("form.called details.typed")
    details.locator("summary").click()
    for field, face in zip(details.locator("input").all(), "42", strict=True):
        field.fill(face)
    button = details.get_by_role("button")
    expect(button).to_be_enabled()
    button.evaluate("(button, block) => button.scrollIntoView({ block })", alignment)
    button.click(delay=50)
    expect(captain.locator("form.called")).to_have_count(0, timeout=3000)
