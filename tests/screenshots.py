"""Regenerates the manual's screenshots from the demo campaign."""

import shutil
import tempfile
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.page_actions import click_and_wait, follow_link, type_dice
from tests.servers import ROOT, Server

IMAGE_DIRECTORY = ROOT / "docs" / "images"


def prepare_screenshot(page):
    page.wait_for_timeout(1500)
    page.evaluate("scrollTo(0, 0)")
    return page


with (
    tempfile.TemporaryDirectory() as temporary_directory,
    Server(Path(temporary_directory) / "demo", "--demo") as server,
    sync_playwright() as playwright,
):
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

    def open_page(link_label, width, theme, path=""):
        viewport = {"width": width, "height": 780}
        page = browser.new_page(viewport=viewport, color_scheme=theme, reduced_motion="reduce")
        page.goto(server.url + server.find_printed_link(link_label))
        page.goto(page.url + path)
        return page

    phone_views = [("dark", ""), ("light", "business/nefarious/"), ("dark", "manifest/")]
    encoded_images = [
        b64encode(open_page("Player:", 390, *view).screenshot()).decode() for view in phone_views
    ]
    montage = browser.new_page(viewport={"width": 1218, "height": 796})
    montage.set_content(
        " ".join(
            f'<img hspace="3" src="data:image/png;base64,{image}">' for image in encoded_images
        )
    )
    montage.screenshot(path=IMAGE_DIRECTORY / "phones.png")

    gm = open_page("GM:", 1200, "dark")
    gm.get_by_role("button", name="Deliver all").click()
    gm.get_by_role("link", name="Delivered at Greenleaf").wait_for()
    gm.mouse.move(0, 0)
    prepare_screenshot(gm).screenshot(path=IMAGE_DIRECTORY / "bridge.png")

    open_page("GM:", 1200, "dark", "fly/").screenshot(
        path=IMAGE_DIRECTORY / "map.png", full_page=True
    )

    gm = open_page("GM:", 1200, "light", "wall/")
    click_and_wait(gm, "Make a link")
    wall = browser.new_page(
        viewport={"width": 1280, "height": 720}, color_scheme="dark", reduced_motion="reduce"
    )
    wall.goto(gm.input_value("#wall-link"))
    follow_link(gm, "Bridge")
    follow_link(gm, "Type dice for month end")
    type_dice(gm, "2/3")
    type_dice(gm, "3/2")
    prepare_screenshot(gm).screenshot(path=IMAGE_DIRECTORY / "month-end.png")

    wall.get_by_text("Benny or keep").last.wait_for()
    wall.screenshot(path=IMAGE_DIRECTORY / "wall.png")
