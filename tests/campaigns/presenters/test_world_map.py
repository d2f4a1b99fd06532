from campaigns.actions import voyages
from campaigns.models import World
from campaigns.presenters.world_map import WorldMap
from tests.campaigns.helpers import depart_for_world


def test_diverted_course_starts_at_ship_position(game):
    depart_for_world(game, "Haven")
    voyages.pass_days(game.gm, days=7)
    position = WorldMap(game.state).ship
    voyages.divert_ship(game.gm, world_id=game.get_world("Persephone").pk)
    assert WorldMap(game.state).course[1] == position
    assert game.crew.days_to_go == 7


def test_crowded_map_labels_current_world_and_destinations(game):
    World.objects.bulk_create(
        World(campaign_id=game.campaign_id, name=f"Rock {index}") for index in range(460)
    )
    game.accept_job(to="Rock 7", weeks=2)
    labels = {
        marker.name: marker.due_label
        for marker in WorldMap(game.state).markers
        if len(marker.label_sides) == 2
    }
    assert labels == {"Persephone": "", "Rock 7": "608p"}
    assert game.get_html(game.player, "fly").count('<li><a href="?world=') == 500
