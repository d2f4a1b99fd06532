import re

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.actions import free_rolls, members, purses, secrets, walls
from campaigns.models import Wall
from rules.dice import Check, Die
from tests.game import strip_markup


def test_purse_entry_does_not_replace_roll_on_stage(game):
    def get_stage_text():
        path = reverse("wall", args=[Wall.objects.get().token])
        page = Client(headers={"host": "localhost"}).get(path).text
        return strip_markup(page[page.index('id="stage"') : page.index('id="wall-work"')])

    game.fly_to("Boros")
    walls.open_wall(game.gm)
    assert "Boros" in get_stage_text()
    game.start_procedure("month_end", "3/4")
    stage_during_roll = get_stage_text()
    purses.book_purse_entry(game.player, character_id=game.captain.pk, amount=5)
    assert get_stage_text() == stage_during_roll


def test_wall_is_public_and_shows_no_secret_even_to_gm(game, fetch_wall):
    game.write_job(title="Tea")
    game.start_procedure("network", "3/2")
    before = fetch_wall().text
    assert all(
        text in strip_markup(before)
        for text in ("Second Wind", "Tea", "Flint: Benny or keep", "●●●")
    )
    assert "<form" not in before
    revision = re.search(r'data-revision="(\d+)"', before)[1]
    game.write_job(offer_now=False, title="Eels", waits_at=game.get_world("Boros"))
    secrets.write_note(game.gm, text="A trap", job_id=game.state.offers[0].pk)
    free_rolls.roll_trait(game.gm, check=Check("Stealth", Die(6)), secret=True)
    assert fetch_wall(game.create_client(game.gm)).text == before
    assert fetch_wall(**{"Live-After": revision}).status_code == 204


@pytest.mark.parametrize("cause", ["revoking", "removing a member"])
def test_revoked_wall_link_returns_404(game, fetch_wall, cause):
    if cause == "revoking":
        walls.close_wall(game.gm)
    else:
        members.remove_member(game.gm, member_id=game.player.member.pk)
    walls.open_wall(game.gm)
    assert fetch_wall().status_code == 404
    assert "Second Wind" not in fetch_wall().text
