"""Called rolls and setting a course, on a phone."""

from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait, follow_link, type_dice, write_job


def test_called_roll_keeps_selected_die_and_scrolls_to_reroll_buttons(clients):
    gm, phone = clients.gm, clients.player
    follow_link(gm, "Call for a roll")
    gm.get_by_label("Trait").fill("Notice")
    click_and_wait(gm, "Call for it")
    phone.get_by_label("Roll it as").select_option("d8")
    click_and_wait(phone, "Ask for help$")
    type_dice(phone, "7/2", "form.called")
    expect(phone.locator("#now")).to_contain_text("Flint rolls 7")
    expect(phone.get_by_role("button", name="Spend a Benny")).to_be_in_viewport()


def test_departure_scrolls_voyage_into_viewport(clients):
    phone = clients.player
    for title in ("Pumps", "Tea", "Boots"):
        write_job(clients.gm, "Freight", title, 10, destination="Boros")
        click_and_wait(clients.gm, "Accept")
    expect(phone.locator("#port")).to_contain_text("3 jobs")
    click_and_wait(phone, "Depart for Boros")
    expect(phone.locator("#voyage h2")).to_be_in_viewport()


def test_depart_button_lists_jobs_made_late_by_entered_days(clients):
    gm = clients.gm
    write_job(gm, "Freight", "Ma's pumps", 10, destination="Boros")
    click_and_wait(gm, "Accept")
    follow_link(gm, "Choose a course")
    follow_link(gm, "Boros")
    depart_button = gm.get_by_role("button", name="Depart for Boros")
    gm.locator("#days").fill("15")
    expect(depart_button).to_contain_text("15 days")
    expect(depart_button).to_contain_text("Makes late: Ma's pumps")
    gm.locator("#days").fill("")
    expect(depart_button).to_contain_text("2 weeks")
    expect(depart_button).not_to_contain_text("late")


def test_gm_only_switch_hides_called_roll_from_player(clients):
    gm = clients.gm
    follow_link(gm, "Call for a roll")
    gm.get_by_label("Trait").fill("Notice")
    click_and_wait(gm, "Call for it")
    gm.get_by_label("GM only").check()
    gm.get_by_text("Flint has yet to roll Notice").click()
    click_and_wait(gm, "Roll Notice secret")
    expect(gm.locator("#now")).to_contain_text("Notice: Flint rolls")
    clients.player.reload()
    expect(clients.player.get_by_role("button", name="Roll Notice")).to_be_visible()
    expect(clients.player.locator("#main")).not_to_contain_text("Flint rolls")
