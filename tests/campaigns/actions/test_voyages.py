import pytest

from campaigns.actions import campaigns, voyages
from tests.campaigns.helpers import depart_for_world
from tests.rejections import raises_rejection


def test_landing_requires_gm_unless_players_land_is_set(game):
    with raises_rejection("gm_required"):
        voyages.fly_ship(game.player, world_id=game.get_world("Boros").pk)
    depart_for_world(game)
    with raises_rejection("gm_required"):
        voyages.land_ship(game.player)
    assert "Land at Boros" not in game.get_text(game.player, "bridge")
    campaigns.change_settings(game.gm, values={"players_land": True})
    voyages.land_ship(game.player)
    assert (game.crew.port.name, game.crew.day) == ("Boros", 15)


@pytest.mark.parametrize("page", ["bridge", "manifest"])
def test_job_made_late_by_diversion_is_marked(game, page):
    game.accept_job(to="Osiris")
    voyages.depart_port(game.gm, world_id=game.get_world("Osiris").pk)
    assert "will be late" not in game.get_text(game.player, page)
    voyages.divert_ship(game.gm, world_id=game.get_world("Ariel").pk, days=2)
    assert "will be late" in game.get_text(game.player, page)
