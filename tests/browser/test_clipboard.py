from tests.browser.page_actions import follow_link


def test_copy_button_works_without_clipboard_api(clients):
    page = clients.player
    page.add_init_script("delete Navigator.prototype.clipboard")
    follow_link(page, "More")
    follow_link(page, "Recap")
    page.get_by_role("button", name="Copy for Discord").click()
    page.get_by_label("Month").fill("")
    page.keyboard.press("ControlOrMeta+V")
    assert page.get_by_label("Month").input_value().startswith("**Second Wind · ")
