"""GET requests for every page."""

from tests.bench.scenarios.setup import ADMIN_MODELS

PAGE_URL_NAMES = [
    "bridge",
    "dice",
    "choices",
    "roster",
    "add_character",
    "history",
    "recap",
    "nights",
    "table_links",
    "menu",
    "rules",
    "settings",
    "discord",
    "people",
    "desk",
    "call_for",
    "move_in",
    "notes",
    "add_crew",
    "new_ship",
    "refit",
    "fly",
    "record_damage",
    "contacts",
    "turn",
    "wall_link",
    "chance_find",
    "manifest",
    "end_patrol",
    "prepared",
    "write_job",
    "ledger",
    "totals",
    "book_entry",
    "shares",
    "worlds",
    "add_world",
    "month_end",
    "home",
    "account",
    "host",
    "new_campaign",
    "import_campaign",
    "sign_in",
    "healthz",
    "web_manifest",
    "admin:index",
    "admin:jsi18n",
]
QUERIES_BY_URL_NAME = {
    "contacts": ["?q=nowhere"],
    "ledger": ["?purse=1", "?topic=freight", "?month=2", "?q=nowhere"],
    "history": ["?topic=die", "?topic=correction", "?night=1", "?month=2", "?q=nowhere"],
    "fly": ["?world=1"],
    "recap": ["?month=2"],
    "dice_odds": ["?expression=s8"],
    "admin:campaigns_event_changelist": ["?q=nowhere"],
    "admin:autocomplete": ["?app_label=campaigns&model_name=job&field_name=origin"],
}


def request_pages(site, round_index):
    site.is_cold_cache = True
    for name in PAGE_URL_NAMES:
        yield site.get(name)
    for name, queries in QUERIES_BY_URL_NAME.items():
        for query in queries:
            yield site.get(name, query=query)
    for model in ADMIN_MODELS:
        yield site.get(f"admin:campaigns_{model}_changelist")
        yield site.get(f"admin:campaigns_{model}_change", site.ids[f"admin {model}"])
    yield site.get("admin:app_list", "campaigns")
    yield site.get("choose", "upgrade")
    yield site.get("find_work", "network")
    yield site.get("job", site.ids["job"])
    yield site.get("deal", site.ids["job"], "haggle_price")
    yield site.get("rewrite_job", site.ids["prepared job"])
    yield site.get("rewrite_note", 1)
    for name in ("night", "title_night", "add_paragraph", "rewrite_paragraph"):
        yield site.get(name, 1)
    yield site.get("edit_character", 1)
    yield site.get("edit_world", 1)
    yield site.get("event", 1)
    site.is_cold_cache = False
