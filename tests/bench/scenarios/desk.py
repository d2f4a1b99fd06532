"""Actions on notes, nights, settings and Discord."""

import re

from tests import fake_discord
from tests.bench.scenarios.setup import REASON_FORM


def run_actions(site, round_index):
    yield site.post("notes", text="A secret")
    note = max(map(int, re.findall(r'id="note-(\d+)"', site.gm.get(site.build_path("notes")).text)))
    yield site.post("rewrite_note", note, text="Another")
    yield site.post("reveal_note", note)
    yield site.post("discard_note", note)
    yield site.post("title_night", 1, title=f"The train job {round_index}")
    yield site.post("add_paragraph", 1, text="We flew.")
    paragraph = max(
        map(int, re.findall(r'id="paragraph-(\d+)"', site.gm.get(site.build_path("night", 1)).text))
    )
    yield site.post("rewrite_paragraph", paragraph, text="We fell.")
    yield site.post("strike_paragraph", paragraph)
    yield site.post("table_links", title="Slang", address="https://example.com/slang")
    yield site.post("unpin_link", site.find_last_match(r'id="link-(\d+)"', "table_links"))
    url_name = "admin:campaigns_world_change"
    yield site.post(url_name, 40, name=f"Whittier {round_index}", region="rim", **REASON_FORM)
    switches = {"loan_boost": "one_month", "loan_failure": "boost_month"}
    yield site.post("rules", **switches, hold_stake=("returned", "spent")[round_index % 2])
    yield site.post("settings", name="Drift", economy="cash", show_odds="on", helpers=1)
    yield site.post("turn_calendar")
    yield site.post("settings", name="Drift", economy="both", show_odds="on", helpers=1)
    for checkbox_value in ("on", ""):
        yield site.post("archive", archived=checkbox_value)
    for checkbox_value in ("on", ""):
        yield site.post("view_as_player", on=checkbox_value)
    yield site.post("discord", url=fake_discord.WEBHOOK_URL)
    yield site.post("test_discord")
    yield site.post("dismiss_renewal_notice")
    yield site.post("post_recap", 1)
    yield site.post("disconnect_discord")
    yield site.post("add_crew", ship="Rust Bucket", captain="Vane")
