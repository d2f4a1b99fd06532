"""Upper bounds on the click count of routine play, with server-rolled dice."""

from playwright.sync_api import expect

from tests.browser.page_actions import click_and_wait, open_world, write_job


class ClickCounter:
    def __init__(self, page):
        self.page, self.click_count = page, 0

    def click_button(self, name, page=None):
        click_and_wait(page or self.page, name)
        self.click_count += 1

    def has_button(self, name):
        return self.page.get_by_role("button", name=name).count() > 0

    def roll_until(self, name, is_done):
        """Repeats the roll until `is_done()`, counting only the last attempt's clicks."""
        initial_count = self.click_count
        for _ in range(60):
            self.click_count = initial_count
            self.click_button(name)
            if self.has_button("Keep"):
                self.click_button("Keep")
            if is_done():
                return
        raise AssertionError(f"{name!r} did not succeed in 60 attempts")


def test_routine_port_call_takes_at_most_seven_clicks_and_no_typing(clients):
    write_job(clients.gm, "Freight", "Pumps", 40, destination="Osiris (Alliance)")
    click_and_wait(clients.player, "Accept")
    click_and_wait(clients.player, "Depart for Osiris")
    counter = ClickCounter(clients.player)
    counter.click_button("Land at Osiris", clients.gm)
    counter.click_button("Deliver all")
    counter.roll_until("Network for work", lambda: counter.has_button("Roll the job"))
    counter.click_button("Roll the job")
    counter.click_button("Accept")
    counter.click_button("Depart for")
    assert counter.click_count <= 7
    expect(clients.gm.locator("#voyage")).to_be_visible()
    expect(clients.gm.locator("#cash")).to_contain_text("288p")
    expect(clients.gm.locator(".news .event").nth(1)).to_contain_text("Taken on")


def test_speculative_sale_takes_at_most_five_clicks(clients):
    page = clients.player
    write_job(clients.gm, "Speculative goods", "Brick tea", 30)
    click_and_wait(page, "Accept")
    open_world(page, "Boros")
    click_and_wait(page, "Depart for Boros")
    click_and_wait(clients.gm, "Land at Boros")
    expect(page.get_by_role("heading", name="In port at Boros")).to_be_visible()
    counter = ClickCounter(page)
    counter.roll_until("Find a buyer", lambda: counter.has_button("Sell"))
    counter.roll_until(
        "(Sell|Roll)", lambda: "Sold at Boros" in page.locator(".news").text_content()
    )
    assert counter.click_count <= 5
    expect(clients.gm.locator(".news")).to_contain_text("The count is")
