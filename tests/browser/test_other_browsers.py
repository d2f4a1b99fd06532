"""Smoke test of gameplay and history navigation in WebKit and Firefox."""

import re

import pytest
from selenium.webdriver import Keys

from tests.browser.selenium_drivers import SeleniumPage, launch_firefox, launch_webkit
from tests.servers import Server

pytestmark = [
    pytest.mark.screens,
    # Selenium's WebKit driver calls its own deprecated API.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),
]


def get_brightness(page, selector, css_property="fill"):
    colour = page.find_element(selector).value_of_css_property(css_property)
    return sum(map(float, re.findall(r"[\d.]+", colour)[:3])) / 3


def deliver_jobs_and_end_month(gm, player):
    player.click_control("Deliver all")
    gm.wait_for_text("Delivered at Greenleaf")
    gm.follow_link("Type dice")
    first_field, second_field = gm.browser.find_elements("name", "dice")
    first_field.send_keys("3")
    gm.wait_for_navigation(lambda: second_field.send_keys("4", Keys.ENTER))
    player.wait_for_text("Monthly test", "#procedure")
    player.click_control("Physical dice", "section[@id='procedure']//summary")
    trait_field, wild_field = player.find_element("#procedure").find_elements("name", "dice")
    trait_field.send_keys("7")
    wild_field.send_keys("2", Keys.ENTER)
    gm.wait_for_text("If kept", "#procedure")
    player.click_control("Keep")
    gm.wait_for_text("Month 6", "#status")


def assert_dice_contrast_in_both_themes(page):
    for _ in range(2):
        die_brightness = get_brightness(page, "#now .die")
        assert abs(die_brightness - get_brightness(page, "#now .die text")) > 100
        assert abs(die_brightness - get_brightness(page, "#now", "background-color")) > 100
        page.click_control("◐")


def assert_secret_switch_survives_back(gm, player):
    gm.follow_link("Dice")
    gm.click_control("GM only", "label")
    gm.fill_field("#tray-label", "Ambush")
    gm.click_control("s8")
    gm.follow_link("Ambush")
    gm.go_back()
    player.click_control("Admin")
    gm.wait_for_text("(Admin): Abacus Teague", "#now")
    assert gm.find_element("#secret").is_selected()
    assert gm.get_value("#tray-label") == ""
    gm.fill_field("#tray-label", "Sniper")
    gm.click_control("s6")
    gm.wait_for_text("Sniper", "#now")
    gm.click_control("GM only", "label")
    gm.fill_field("#tray-label", "In the open")
    gm.click_control("s10")
    player.wait_for_text("In the open")
    assert not re.search("Ambush|Sniper", player.get_text())


def assert_restored_form_preserves_gm_edit(gm, player):
    for page in (gm, player):
        page.follow_link("More")
        page.follow_link("Crew")
        page.follow_link("Edit Abacus Teague")
    player.find_element("[name=gunnery]").send_keys("d8")
    player.submit_form("Save")
    gm.wait_until(lambda: gm.get_value("[name=gunnery]") == "d8", "the player's edit")
    gm.find_element("[name=gunnery]").send_keys("d6")
    gm.submit_form("Save")
    player.go_back()
    player.fill_field("[name=name]", "Abacus Reed")
    player.submit_form("Save")
    gm.wait_for_text("Abacus Reed", "#character-2")
    assert "Gunnery d6" in gm.get_text("#character-2")


def assert_charts_render(page):
    page.follow_link("More")
    page.follow_link("Charts")
    assert page.run_script("return Object.keys(Chart.instances).length") == 4


@pytest.mark.parametrize(
    "launch_driver", [launch_webkit, launch_firefox], ids=["webkit", "firefox"]
)
def test_gameplay_works_in_browser(tmp_path, launch_driver):
    with (
        launch_driver() as gm_driver,
        launch_driver() as player_driver,
        Server(tmp_path / "data", "--demo") as server,
    ):
        gm = SeleniumPage(gm_driver, server.url + server.find_printed_link("GM:"), 1200)
        player = SeleniumPage(player_driver, server.url + server.find_printed_link("Player:"), 450)
        try:
            deliver_jobs_and_end_month(gm, player)
            assert_dice_contrast_in_both_themes(player)
            assert_secret_switch_survives_back(gm, player)
            assert_restored_form_preserves_gm_edit(gm, player)
            assert_charts_render(player)
            assert (gm.recorded_error, player.recorded_error) == ("", "")
        finally:
            gm_driver.save_screenshot(tmp_path / "gm.png")
            player_driver.save_screenshot(tmp_path / "player.png")
