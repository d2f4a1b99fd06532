"""Voyage progress on three clients, and the map of the 'Verse."""

import pytest
from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait, follow_link, open_world
from tests.browser.test_gameplay import assert_accessible
from tests.servers import HttpClient


def test_all_clients_show_voyage_progress(clients, site, open_page):
    gm, captain = clients.gm, clients.player
    guest = HttpClient(site[0]).accept_invite(
        clients.gm_http.create_invite(clients.bridge_path), "Kit", character_name="Sparrow"
    )
    pilot = open_page(captain.url, guest, color_scheme="dark")
    open_world(captain, "Boros")
    captain.get_by_label("Days under way").fill("14")
    click_and_wait(captain, "Depart for Boros")
    gm.get_by_label("Days to pass").fill("6")
    click_and_wait(gm, "Pass days")
    for page in (gm, captain, pilot):
        expect(page.locator("#voyage")).to_contain_text("day 6 of 14")
        expect(page.get_by_role("button", name="Land at Boros")).to_have_count(int(page is gm))
    assert_accessible(captain)
    follow_link(pilot, "From .* to Boros")
    expect(pilot.locator("#verse line.ahead")).to_have_count(1)
    pilot.wait_for_load_state()
    assert_accessible(pilot)


def test_world_filter_survives_live_update(clients):
    page, world_links = clients.player, clients.player.locator("#worlds").get_by_role("link")
    follow_link(page, "Choose a course")
    page.get_by_label("Find a world").fill("no such rock")
    expect(world_links).to_have_count(0)
    expect(page.locator("#no-world")).to_have_text("No world matches that.")
    page.get_by_label("Find a world").fill("BOROS")
    expect(world_links).to_contain_text(["Boros"])
    click_and_wait(clients.gm, "Month end")
    expect(page.locator("#status .turn")).to_be_visible()
    expect(world_links).to_have_count(1)
    expect(page.locator("#no-world")).to_be_empty()
    click_and_wait(clients.gm, "Cancel month end")
    world_links.click()
    expect(page.get_by_role("button", name="Depart for Boros")).to_be_visible()
    page.wait_for_load_state()
    assert_accessible(page)


def test_gm_moves_world_by_clicking_map(clients):
    gm = clients.gm
    for page in (gm, clients.player):
        open_world(page, "Ariel")
    markers = [page.locator("#verse .chosen > svg") for page in (gm, clients.player)]
    original_x = markers[1].get_attribute("x")
    gm.get_by_text("Move it on the map").click()
    box = gm.locator("#verse").bounding_box()
    gm.locator("#verse").click(position={"x": box["width"] * 0.38, "y": box["height"] * 0.56})
    expect(markers[0]).not_to_have_attribute("x", original_x)
    click_and_wait(gm, "Save its place")
    expect(markers[1]).not_to_have_attribute("x", original_x)
    for marker in markers:
        coordinates = [float(marker.get_attribute(axis).rstrip("%")) for axis in "xy"]
        assert coordinates == pytest.approx([38, 56], abs=1)
