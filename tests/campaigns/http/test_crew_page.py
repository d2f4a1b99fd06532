import re

import pytest
from django.urls import resolve

from campaigns.actions import crews, voyages
from tests.campaigns.helpers import depart_for_world
from tests.url_table import build_paths


def test_retired_crew_renders_only_permitted_forms(game, other_crew):
    urls = build_paths(game)
    crews.retire_crew(game.gm, to=other_crew.pk)
    client, form_url_names = game.create_client(game.gm), set()
    for path in filter(lambda path: path.startswith("/crew/"), urls.values()):
        page = client.get(path).getvalue().decode()
        targets = re.findall(r'method="post" action="(.*?)"', page)
        form_url_names |= {resolve(target).url_name for target in targets}
    assert form_url_names == {
        "bring_back",
        "archive",
        "remove_member",
        "member_link",
        "view_as_player",
    }


def test_archived_campaign_renders_only_permitted_forms(game):
    urls = build_paths(game)
    game.set_campaign(archived=True)
    client, form_url_names = game.create_client(game.gm), set()
    for path in filter(lambda path: path.startswith("/crew/"), urls.values()):
        page = client.get(path).getvalue().decode()
        targets = re.findall(r'method="post" action="(.*?)"', page)
        form_url_names |= {resolve(target).url_name for target in targets}
    assert form_url_names == {"archive", "revoke", "remove_member", "member_link", "view_as_player"}


@pytest.mark.parametrize(
    ("economy", "hidden_terms", "disabled_url_name"),
    [
        ("cash", ["Business", "loan", "borrow"], "choices"),
        ("business", ["tons free", "/ledger/", "Networking", "Manifest", "Persephone"], "ledger"),
    ],
)
def test_disabled_economy_is_hidden_on_every_page(game, economy, hidden_terms, disabled_url_name):
    game.set_campaign(economy=economy)
    for name in ("bridge", "menu", "rules", "roster", "history", "dice"):
        page = game.get_html(game.gm, name)
        assert [word for word in hidden_terms if word in page] == [], name
    assert game.create_client(game.gm).get(game.build_url(disabled_url_name)).status_code == 404


def test_only_downloads_and_pages_with_own_assets_need_full_load(game):
    client, paths = game.create_client(game.gm), build_paths(game)
    bridge = client.get(game.build_url("bridge")).text
    default_assets = re.findall("<(?:script|link) .*?>", bridge)
    full_load_paths = set()
    # Only scripts request these two URLs.
    for name in paths.keys() - {"dice_odds", "turn"}:
        response = client.get(paths[name]) if paths[name].startswith("/crew/") else None
        if response and response.status_code == 200:
            assets = re.findall("<(?:script|link) .*?>", response.getvalue().decode())
            full_load_paths |= {paths[name]} if assets != default_assets else set()
    assert full_load_paths == set(re.search('data-loaded-whole="(.*?)"', bridge)[1].split())


def test_every_page_shows_voyage_progress(game):
    depart_for_world(game)
    voyages.pass_days(game.gm, days=6)
    for page in ("bridge", "dice", "ledger", "fly"):
        assert "→ Boros day 6 of 14" in game.get_text(game.player, page)
    assert "Network for work" not in game.get_text(game.player, "bridge")
