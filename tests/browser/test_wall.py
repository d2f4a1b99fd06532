"""The wall display, turn notifications and the web app manifest."""

import json

from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait
from tests.servers import HttpClient

OVERFLOWING_ELEMENTS_SCRIPT = """
  [document.documentElement, ...document.querySelectorAll("main > .plate")]
  .filter((box) => box.scrollHeight > box.clientHeight + 1).map((box) => box.id || "page")"""


def test_wall_updates_without_overflow_reconnects_and_closes_on_revoke(site, clients, open_page):
    server, gm = site[0], clients.gm
    gm.goto(f"{server.url}{clients.bridge_path}wall/")
    click_and_wait(gm, "Make a link")
    wall = open_page(gm.input_value("#wall-link"), viewport={"width": 1920, "height": 1080})
    clients.gm_http.post(f"{clients.bridge_path}dice/tray/", expression="100d6")
    expect(wall.locator("#stage .die")).to_have_count(100)
    assert wall.evaluate(OVERFLOWING_ELEMENTS_SCRIPT) == []

    wall.context.set_offline(True)
    expect(wall.locator("#connection")).to_contain_text("Connection lost")
    clients.gm_http.post(f"{clients.bridge_path}ledger/new/", kind="reward", amount=77)
    wall.context.set_offline(False)
    expect(wall.locator("#cash")).to_contain_text("77p")

    click_and_wait(gm, "Revoke")
    expect(wall.get_by_role("heading", name="This wall is closed")).to_be_visible()


def test_player_on_another_page_gets_one_turn_notification(clients):
    player = clients.player
    player.get_by_role("link", name="Ledger", exact=True).click()
    player.get_by_role("heading", name="Ledger").click()
    player.evaluate("window.vibrationCount = 0, void (navigator.vibrate = () => vibrationCount++)")
    click_and_wait(clients.gm, "Month end")
    expect(player).to_have_title("Your turn · Ledger · Firefly Ledger")
    clients.gm_http.post(f"{clients.bridge_path}ledger/new/", kind="reward", amount=77)
    expect(player.locator("#cash")).to_contain_text("77p")
    assert player.evaluate("vibrationCount") == 1
    player.locator("#your-turn").click()
    expect(player.locator("#roll")).to_be_in_viewport()


def test_web_manifest_icons_are_served(site):
    http_client = HttpClient(site[0])
    icons = json.loads(http_client.get("/app.webmanifest").text)["icons"]
    assert [http_client.get(icon["src"]).body[1:4] for icon in icons] == [b"PNG"] * 2
