import re

from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP_VIEWPORT
from tests.browser.page_actions import (
    click_and_wait,
    follow_link,
    open_world,
    play_month_end,
    post_roll,
    write_job,
)
from tests.servers import PASSWORD, Server


def test_new_host_invites_player_and_plays_twelve_months(tmp_path, database_url, open_page):
    with Server(tmp_path / "data", database_url=database_url) as server:
        gm = open_page(
            server.url + server.find_printed_link("one-time link"), viewport=DESKTOP_VIEWPORT
        )
        gm.get_by_label("Your name").fill("Ada")
        gm.get_by_label("Password").fill(PASSWORD)
        gm.get_by_role("button", name="Make my account").click()
        for label, text in {"campaign": "Drift", "ship": "Skiff", "captain": "Flint"}.items():
            gm.get_by_label(f"The {label}'s name").fill(text)
        gm.get_by_role("button", name="Launch the ship").click()
        follow_link(gm, "Invite players")
        click_and_wait(gm, "Invite players")
        player = open_page(gm.get_by_label("Invite link").input_value())
        player.get_by_label("Your name").fill("Jo")
        player.get_by_label("Password").fill(PASSWORD)
        player.get_by_label("Who do you play?").select_option(label="Flint (Captain)")
        player.get_by_role("button", name="Come aboard").click()
        follow_link(player, "Skip for now")
        follow_link(gm, "Bridge")
        for month in range(2, 14):
            play_month_end(gm, player, "6+2/1" if month == 7 else "5/1")
            expect(gm.locator("#status")).to_contain_text(f"Month {month}")
        for page in (gm, player):
            expect(page.locator(".ladder [aria-current] > span")).to_have_text("d8")


def test_month_end_takes_at_most_three_clicks(clients):
    click_and_wait(clients.gm, "Month end")
    click_and_wait(clients.player, "Roll")
    expect(clients.gm.locator(".news")).to_contain_text("Monthly test: Flint rolls")
    click_and_wait(clients.player, "Keep")
    expect(clients.gm.locator("#status")).to_contain_text("Month 2")


def test_reconnected_page_receives_each_event_once_in_order(clients):
    page = clients.player
    page.context.set_offline(True)
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    labels = [f"Missed {number}:" for number in range(25)]
    for label in labels:
        post_roll(clients, label)
    page.context.set_offline(False)
    expect(page.locator(".news")).to_contain_text(labels[-1])
    assert re.findall(r"Missed \d+:", page.locator(".news").text_content()) == labels[::-1]
    expect(page.locator("#connection")).to_be_empty()
    expect(page.locator("#missed")).to_contain_text("25 entries came")
    post_roll(clients, "One more")
    expect(page.locator("#now")).to_contain_text("One more")
    expect(page.locator("#log")).to_contain_text(labels[0])


def test_connection_warning_clears_on_reconnect_without_events(clients):
    clients.player.context.set_offline(True)
    repair_button = clients.player.get_by_role("button", name="Repair")
    repair_button.click()
    expect(clients.player.locator("#notice")).to_contain_text("No answer from the server")
    clients.player.context.set_offline(False)
    expect(clients.player.locator("#connection")).to_be_empty()
    expect(clients.player.locator("#notice")).to_contain_text("did not go through")


def test_live_update_preserves_input_and_focus(clients):
    page = clients.player
    click_and_wait(clients.gm, "Month end")
    page.get_by_text("Physical dice", exact=True).click()
    page.get_by_role("textbox", name="Wild Die").fill("2")
    trait_field = page.get_by_role("textbox", name="Trait die")
    trait_field.press_sequentially("6+")
    clients.gm.get_by_text("Situational modifier").click()
    clients.gm.get_by_label("Modifier").fill("-1")
    click_and_wait(clients.gm, "Add it to the roll")
    post_roll(clients, "Meanwhile")
    expect(page.locator(".news")).to_contain_text("Meanwhile")
    expect(trait_field).to_be_focused()
    page.keyboard.type("3\n")
    expect(
        clients.gm.get_by_role("img", name="Trait die d6: 6, aced, 3, kept").first
    ).to_be_visible()


def test_validation_error_is_visible_and_preserves_input(clients):
    page = clients.gm
    follow_link(page, "Type dice for month end")
    for field in page.get_by_role("textbox").all():
        field.fill("7")
    page.get_by_role("button", name="Enter these dice").click()
    expect(page.get_by_text("faces are 1 to 6")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("textbox").first).to_have_value("7")


def test_double_click_makes_one_roll(clients):
    clients.player.get_by_role("button", name="Repair").dblclick(delay=60)
    post_roll(clients, "Afterwards")
    expect(clients.gm.locator(".news")).to_contain_text("Afterwards")
    assert clients.gm.locator(".news").text_content().count("Repair: Flint") == 1


def test_removed_member_loses_access_on_open_page(clients):
    follow_link(clients.gm, "More")
    follow_link(clients.gm, "People")
    click_and_wait(clients.gm, "Remove")
    expect(clients.player.get_by_role("heading", name="You have no seat here")).to_be_visible()


def test_dice_animate_unless_motion_is_reduced(clients):
    clients.gm.emulate_media(reduced_motion="reduce")
    post_roll(clients, "Tumbling")
    for page, animation in ((clients.player, "tumble"), (clients.gm, "none")):
        expect(page.locator(".news .die").first).to_have_css("animation-name", animation)


def test_reload_is_not_blocked_by_pending_long_poll(clients):
    with clients.player.expect_request(lambda request: "live-after" in request.headers):
        post_roll(clients, "Now waiting again")
    # Chromium's HTTP cache lock would block the reload for 20 seconds.
    assert clients.player.reload(timeout=15_000).ok


def test_departure_with_deliverable_jobs_requires_confirmation(clients):
    write_job(clients.gm, "Freight", "Pumps", 40, destination="Osiris (Alliance)")
    click_and_wait(clients.player, "Accept")
    click_and_wait(clients.gm, "Fly to Osiris")
    expect(clients.player.get_by_role("heading", name="In port at Osiris")).to_be_visible()
    open_world(clients.player, "Ariel")
    with clients.player.expect_event("dialog") as dialog_info:
        clients.player.get_by_role("button", name="Depart for Ariel").click()
    assert dialog_info.value.message == "There is still work to deliver here. Leave anyway?"


def test_proxy_404_is_treated_as_connection_loss(clients):
    page = clients.player
    page.route("**/crew/**", lambda route: route.fulfill(status=404, body="No such tunnel"))
    post_roll(clients, "Before the outage")
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    page.unroute("**/crew/**")
    post_roll(clients, "After the outage")
    expect(page.locator("#now")).to_contain_text("After the outage")
