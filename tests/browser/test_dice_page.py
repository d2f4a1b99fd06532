from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait, follow_link


def test_secret_switch_stays_checked_until_gm_unchecks_it(clients):
    gm, secret_switch = clients.gm, clients.gm.get_by_role("switch", name="GM only")
    follow_link(gm, "Dice")
    secret_switch.check()
    click_and_wait(gm, "s8 secret")
    follow_link(gm, "s8: Host rolls")
    gm.go_back()
    click_and_wait(clients.player, "Repair")
    expect(gm.locator("#now")).to_contain_text("Repair")

    second_page = gm.context.new_page()
    second_page.goto(gm.url.replace("dice/", "more/"))
    second_page.get_by_role("button", name="View as a player").click()
    expect(gm.locator("#as-player")).to_be_visible()
    gm.get_by_role("button", name="s6 secret").click()
    expect(gm.locator("#tray")).to_contain_text("You are viewing as a player")
    second_page.get_by_role("button", name="Back to the GM's view").click()
    expect(gm.locator("#as-player")).to_have_count(0)

    expect(secret_switch).to_be_checked()
    gm.locator("#skill-roll").get_by_role("button", name="Roll secret").click()
    expect(gm.locator("#now")).to_contain_text("GM only")
    secret_switch.uncheck()
    click_and_wait(gm, "d20")
    expect(clients.player.locator("#now")).to_contain_text("d20: Host")
    expect(
        clients.player.locator(".news .event", has_text="by Host").filter(
            has=clients.player.locator(".die")
        )
    ).to_have_count(1)


def test_faces_in_collapsed_details_are_ignored(clients):
    page = clients.player
    follow_link(page, "Dice")
    page.locator("#tray summary").click()
    page.locator("#tray-die1").fill("3")
    page.locator("#tray summary").click()
    click_and_wait(page, "d6")
    expect(page.locator("#now")).not_to_contain_text("physical dice")


def test_enter_in_modifier_field_sets_modifier_without_rolling(clients):
    click_and_wait(clients.gm, "Month end")
    clients.gm.get_by_text("Situational modifier").click()
    clients.gm.get_by_label("Modifier").fill("-1")
    clients.gm.keyboard.press("Enter")
    expect(clients.player.locator("#procedure")).to_contain_text("-1 Situation")
    expect(clients.player.get_by_role("button", name="Roll", exact=True)).to_be_visible()


def test_preview_tracks_ship_state_and_clears_used_modifier(clients):
    page, preview = clients.player, clients.player.locator("#skill-preview")
    follow_link(page, "Dice")
    page.locator("#skill-name").select_option("piloting")
    page.locator("#skill-modifier").fill("+3")
    expect(preview).to_contain_text("+3 Situation")
    clients.gm_http.post(f"{clients.bridge_path}desk/die/", die="d4-2", reason="Hard times")
    expect(preview).to_contain_text("-2 Last chance")
    page.locator("#skill-roll").get_by_role("button", name="Roll").click()
    expect(preview).not_to_contain_text("Situation")


def test_tray_odds_update_on_input_and_survive_live_update(clients):
    page = clients.player
    follow_link(page, "Dice")
    page.get_by_label("Dice", exact=True).last.fill("s8t")
    expect(page.locator("#tray-preview")).to_contain_text("Expected the target at the end")
    page.get_by_label("Dice", exact=True).last.fill("s8")
    expect(page.locator("#tray-preview")).to_contain_text("81% to pass")
    click_and_wait(page, "2d6")
    expect(clients.gm.locator(".news")).to_contain_text("2d6: Player rolls")
    expect(page.locator("#tray-preview")).to_contain_text("81% to pass")
