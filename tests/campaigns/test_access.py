"""Every URL is expected to be GM-only unless one of the sets below lists it."""

import pytest
from django.test import Client

from campaigns.actions import members
from tests.game import Game, dump_database
from tests.url_table import build_paths, iterate_url_names

PUBLIC_URL_NAMES = {"healthz", "sign_in", "sign_out", "web_manifest"}
ACCOUNT_URL_NAMES = PUBLIC_URL_NAMES | {"home", "new_campaign", "import_campaign", "account"}
PLAYER_URL_NAMES = PUBLIC_URL_NAMES | {
    *("charts", "recap", "tray", "dice_odds"),
    *("home", "account", "bridge", "menu", "rules", "history", "event"),
    *("answer_call", "withdraw_call", "support", "amend_support"),
    *("roll", "benny", "keep", "dice", "skill_roll", "reroll", "choices", "choose"),
    *("roster", "add_character", "claim", "release"),
    *("set_condition", "set_trait", "add_edge", "add_effect", "remove_from_sheet"),
    *("purse", "contacts", "contact", "note_on_contact", "record_favour", "settle_favour"),
    *("nights", "night", "add_paragraph", "rewrite_paragraph", "strike_paragraph"),
    "turn",
    *("land", "favour", "dump"),
    *("fly", "manifest", "cabins", "find_work", "deal", "job", "accept", "decline", "recover"),
    *(
        "deliver",
        "deliver_all",
        "give_up",
        "ledger",
        "totals",
        "ledger_csv",
        "book_entry",
        "shares",
    ),
}


def send_requests(client, path):
    yield client.get(path)
    yield client.get(path, headers={"Live-After": "0", "HX-Request": "true"})
    yield client.post(path, {"question": 0, "revision": 1, "count": 1, "name": "Intruder"})


def assert_access_denied(client, game, allowed_names, statuses):
    paths = build_paths(game)
    assert allowed_names <= set(paths)
    before = dump_database()
    for name in set(paths) - allowed_names:
        for response in send_requests(client, paths[name]):
            location = response.headers.get("Location", "")
            assert response.status_code in {*statuses, 401} or "sign-in" in location, name
            assert b"Second Wind" not in response.getvalue(), name
    assert dump_database() == before


def test_anonymous_user_is_denied_every_private_url(game):
    assert_access_denied(Client(headers={"host": "localhost"}), game, PUBLIC_URL_NAMES, {404})


def test_gm_of_another_campaign_is_denied(game):
    other = Game()
    # These URLs take no object_id. admin/test_site.py checks their content.
    list_url_names = {
        name
        for name, parameters in iterate_url_names()
        if name[:6] == "admin:" and "object_id" not in parameters
    }
    assert_access_denied(
        other.create_client(other.gm), game, ACCOUNT_URL_NAMES | list_url_names, {403, 404}
    )


def test_player_is_denied_gm_urls(game):
    assert_access_denied(game.create_client(game.player), game, PLAYER_URL_NAMES, {403, 404})


def test_removed_member_is_denied(game):
    removed_member = game.add_member()
    client = game.create_client(removed_member)
    members.remove_member(game.gm, member_id=removed_member.member.pk)
    assert_access_denied(client, game, ACCOUNT_URL_NAMES, {403, 404})


def test_foreign_row_ids_are_not_found_under_own_crew(game):
    other = Game()
    foreign_paths, own_paths = build_paths(game), build_paths(other)
    client = other.create_client(other.gm)
    before = dump_database()
    for name, path in foreign_paths.items():
        mixed_path = path.replace(f"/crew/{game.crew_id}/", f"/crew/{other.crew_id}/")
        if mixed_path not in (path, own_paths[name]):
            response = client.get(mixed_path)
            assert response.status_code == 404 or response.url == other.build_url("bridge"), name
            client.post(mixed_path, {"count": 1, "name": "Intruder"})
    after = dump_database()
    for tables in (before, after):
        del tables["Campaign"]  # Acquiring the write lock updates the requester's campaign.
    assert after == before


@pytest.mark.parametrize("role", ["gm", "player"])
def test_every_page_loads_for_authorized_role(game, role):
    client = game.create_client(getattr(game, role))
    for name, path in build_paths(game).items():
        if path.startswith("/crew/") and (role == "gm" or name in PLAYER_URL_NAMES):
            assert client.get(path).status_code in (200, 302), name


def test_actions_are_rate_limited_per_account(game, settings, monkeypatch):
    monkeypatch.setattr("firefly.middleware.get_current_minute", lambda: 0)
    settings.ACTIONS_PER_MINUTE = 2
    statuses = [game.post(game.player, "keep", question=0).status_code for _ in range(3)]
    assert statuses == [422, 422, 429]
    assert game.post(game.gm, "keep", question=0).status_code == 422
