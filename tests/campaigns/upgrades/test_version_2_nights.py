import json
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from campaigns.models import Night, Total
from campaigns.upgrades.database import add_up_totals
from campaigns.upgrades.version_2_nights import derive_nights
from tests import campaign_summary
from tests.autoplay import RandomPlayer
from tests.campaign_files import import_campaign
from tests.campaigns.helpers import get_night_spans, roll_notice_check


def test_nights_are_derived_for_version_1_file(db):
    document = json.loads((campaign_summary.FORMATS_DIRECTORY / "campaign-1.json").read_bytes())
    for event in document["events"]:
        event["at"] = f"2024-03-{1 if event['revision'] <= 30 else 8:02}T20:00:00Z"
    access = import_campaign(json.dumps(document).encode())
    assert get_night_spans(access.crew_id) == [(1, 1, 30), (2, 31, len(document["events"]))]


@pytest.mark.parametrize("seed", [1, 2])
def test_derived_nights_and_totals_match_those_recorded_in_play(game, seed):
    players = [RandomPlayer(game.gm, seed), RandomPlayer(game.gm, seed, between_sessions=True)]
    for turn in range(90):
        players[turn % 3 == 0].take_action()
        roll_notice_check(game.player)
        game.pass_hours(7 if turn % 7 < 2 else 0.5)

    def get_nights_and_totals():
        return get_night_spans(game.crew_id), sorted(
            Total.objects.values_list("crew", "kind", "amount")
        )

    before = get_nights_and_totals()
    assert len(before[0]) > 5
    assert sum(amount for _, _, amount in before[1]) == game.crew.cash
    for model in (Night, Total):
        model.objects.all().delete()
    add_up_totals(apps, SimpleNamespace(connection=connection))
    Night.objects.bulk_create(
        Night(**row | {"id": None}) for row in derive_nights(game.events.values())
    )
    assert get_nights_and_totals() == before
