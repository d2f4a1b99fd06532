"""A game session in three browser contexts, and axe accessibility checks of every page."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP_VIEWPORT, PHONE_VIEWPORT
from tests.browser.page_actions import (
    click_and_wait,
    follow_link,
    play_month_end,
    type_dice,
    write_job,
)
from tests.servers import HttpClient, Server
from tests.url_table import iterate_url_names


def assert_accessible(page):
    # axe injects inline styles, which log Content Security Policy errors.
    page.is_running_axe = True
    violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    page.is_running_axe = False
    serious = [
        violation for violation in violations if violation["impact"] in ("serious", "critical")
    ]
    summaries = [(violation["id"], violation["nodes"][0]["html"]) for violation in serious]
    assert summaries == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def fill_fields(page, **values_by_label):
    for label, text in values_by_label.items():
        page.get_by_label(label.replace("_", " ")).first.fill(text)


def test_three_user_session_runs_from_smuggling_to_bankruptcy(clients, site, open_page):
    gm, captain = clients.gm, clients.player
    guest = HttpClient(site[0]).accept_invite(
        clients.gm_http.create_invite(clients.bridge_path), "Kit", character_name="Sparrow"
    )
    pilot = open_page(captain.url, guest, color_scheme="dark")

    # A smuggling run ends in a search, and the fine puts the crew in debt.
    write_job(gm, "Freight", "Whisky", 50, destination="Osiris (Alliance)")
    expect(pilot.get_by_role("heading", name="On offer: Whisky")).to_be_visible()
    assert_accessible(pilot)
    follow_link(pilot, "Change terms")
    pilot.get_by_label("Smuggled").check()
    click_and_wait(pilot, "Accept on these terms")
    follow_link(captain, "Haggle the price: choose")
    assert_accessible(captain)
    type_dice(captain, "5/2")
    assert_accessible(captain)
    expect(pilot.locator("#procedure")).to_contain_text("It waits for Player")
    expect(pilot.get_by_role("button", name="Keep")).to_have_count(0)
    click_and_wait(captain, "Keep")
    follow_link(gm, "Manifest")
    click_and_wait(gm, "Call a search")
    expect(pilot.locator("#search")).to_contain_text("Whisky: no papers")
    gm.get_by_label("Outcome").select_option("fine")
    fill_fields(gm, Fine="1,000p")
    click_and_wait(gm, "Record the outcome")
    click_and_wait(pilot, "Depart for Osiris")
    expect(captain.locator("#voyage")).to_be_visible()
    assert_accessible(captain)
    click_and_wait(gm, "Land at Osiris")
    click_and_wait(captain, "Deliver all")
    expect(pilot.locator("#cash")).to_contain_text("520p debt")

    # The GM corrects the fine.
    follow_link(gm, "The search ends")
    follow_link(gm, "Correct this")
    fill_fields(gm, take_with_a_minus="100")
    gm.locator("#adjust_cash").get_by_label("Reason").fill("The fine was 900p")
    click_and_wait(gm, "Adjust cash")
    expect(captain.locator("#cash")).to_contain_text("420p debt")

    # A nefarious loan and three failed monthly tests cause bankruptcy.
    follow_link(captain, "Spend or borrow")
    follow_link(captain, "Borrow ?: Nefarious")
    fill_fields(captain, lender="Mister Grin")
    click_and_wait(captain, "Sign the loan")
    play_month_end(gm, captain, "2/3")
    expect(gm.get_by_role("button", name="Record the losses")).to_be_visible()
    assert_accessible(gm)
    fill_fields(gm, What_was_lost="The good chairs")
    click_and_wait(gm, "Record the losses")
    play_month_end(gm, captain, "3/2")
    expect(pilot.locator("#status")).to_contain_text("Last chance")
    assert_accessible(pilot)
    play_month_end(gm, captain, "3/5")
    expect(pilot.get_by_role("heading", name="Bankrupt")).to_be_visible()
    follow_link(gm, "Give a new ship")
    fill_fields(gm, name="Third Wind")
    click_and_wait(gm, "Hand over")
    expect(captain.locator("#status")).to_contain_text("Third Wind")
    expect(captain.locator("#cash")).to_contain_text("420p debt")


@pytest.mark.parametrize(
    ("theme", "viewport"),
    [("dark", PHONE_VIEWPORT), ("light", DESKTOP_VIEWPORT)],
    ids=["dark", "light"],
)
def test_pages_have_no_serious_accessibility_violations(tmp_path, open_page, theme, viewport):
    with Server(tmp_path / "demo", "--demo") as server:
        gm = HttpClient(server)
        gm.get(gm.get(server.find_printed_link("GM:")).headers["Location"])
        default_kwargs = {
            "key": "nefarious",
            "search": "network",
            "dealing": "find_buyer",
            "job_id": 6,
        }
        default_kwargs |= {
            "revision": 20,
            "app_label": "campaigns",
            "token": gm.create_invite("/crew/1/").split("/")[3],
        }
        kwargs_by_url_name = {
            "rewrite_job": {"job_id": 7},
            "admin:campaigns_cargolot_change": {"object_id": 6},
        }
        page, page_count = open_page(server.url, gm, viewport, color_scheme=theme), 0
        for name, parameters in iterate_url_names():
            url_kwargs = default_kwargs | kwargs_by_url_name.get(name, {})
            path = reverse(name, kwargs={key: url_kwargs.get(key, 1) for key in parameters})
            response = gm.get(path)
            if response.status in (200, 404) and "<html" in response.text:
                page.goto(server.url + path)
                assert_accessible(page)
                page_count += 1
        assert page_count > 60
