from campaigns.actions import worlds
from campaigns.queries import map_positions


def test_world_position_is_independent_of_other_worlds(game):
    before, ariel = map_positions.get_world_positions(game.campaign_id), game.get_world("Ariel").pk
    for name in ("Aardvark", "Zed"):
        worlds.save_world(game.gm, values={"name": name, "region": "core"})
    worlds.save_world(game.gm, values={"region": "rim"}, world_id=ariel)
    game.post(game.gm, "move_world", ariel, bearing=90, depth=0)
    after = map_positions.get_world_positions(game.campaign_id)
    assert after[ariel].point == (91, 50)
    assert [pk for pk in before if before[pk] != after[pk]] == [ariel]
