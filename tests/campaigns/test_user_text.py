"""User-supplied text is escaped and validated on every page."""

from html import unescape

import pytest
from django.urls import reverse

from campaigns.actions import business, campaigns, cash, characters, secrets, ships, worlds
from campaigns.actions.accounts import change_account
from tests.game import dump_game_state
from tests.html_forms import parse_form_data
from tests.rejections import get_rejection_code
from tests.url_table import build_paths

SPECIAL_TEXT = "<script>x</script>\"'{{7*7}}{% if %}🚀宁静"


def test_special_characters_are_escaped_once_on_every_page(game):
    urls, gm = build_paths(game), game.gm
    change_account(gm.member.user, name=SPECIAL_TEXT)
    campaigns.change_settings(gm, values={"name": SPECIAL_TEXT})
    ships.refit_ship(gm, values={"name": SPECIAL_TEXT})
    characters.edit_character(gm, character_id=game.captain.pk, values={"name": SPECIAL_TEXT})
    worlds.save_world(gm, world_id=game.crew.world_id, values={"name": SPECIAL_TEXT})
    business.spend_steps(gm, spend_key="upgrade", story=SPECIAL_TEXT)
    cash.book_entry(gm, kind="reward", amount=5, why=SPECIAL_TEXT)
    secrets.write_note(
        gm, text=SPECIAL_TEXT, job_id=game.accept_job(title=SPECIAL_TEXT, client=SPECIAL_TEXT)
    )
    client = game.create_client(gm)
    for name, path in urls.items():
        response = client.get(path)
        if response.status_code == 200 and "html" in response["Content-Type"]:
            assert "<script>x" not in response.text, name
            assert "&amp;lt;" not in response.text, name
            assert (
                SPECIAL_TEXT in unescape(response.text)
                or "<main" not in response.text
                or "/crew/" not in path[:6]
            ), name


@pytest.mark.parametrize(
    ("text", "code"), [("a\0b", "null_characters_not_allowed"), ("x" * 2001, "max_length")]
)
def test_nul_or_overlong_text_is_rejected(game, text, code):
    before, client = dump_game_state(), game.create_client(game.gm)
    for url, field, other_fields in [
        (game.build_url("notes"), "text", {}),
        (game.build_url("book_entry"), "why", {"kind": "reward", "amount": 1}),
        (game.build_url("choose", "upgrade"), "story", {}),
        (game.build_url("add_character"), "name", {}),
        (game.build_url("add_world"), "name", {"region": "rim"}),
        (
            game.build_url("write_job"),
            "title",
            parse_form_data(game.get_html(game.gm, "write_job"), "form"),
        ),
        (game.build_url("set_die"), "reason", {"die": "d8"}),
        (game.build_url("tray"), "label", {"expression": "s8"}),
        (reverse("account"), "name", {}),
        (reverse("new_campaign"), "ship", {"name": "Skiff"}),
    ]:
        assert get_rejection_code(client.post(url, {**other_fields, field: text})) == code, url
    assert dump_game_state() == before


def test_nul_in_search_or_sign_in_shows_error(game):
    client = game.create_client(game.gm)
    for url in (game.build_url("history"), reverse("admin:campaigns_job_changelist")):
        assert "NUL character" in client.get(url, {"q": "a\0"}).text
    page = client.post(reverse("sign_in"), {"username": "a\0", "password": "x"}).text
    assert "Null characters" in page
