import pytest

from campaigns.actions import worlds
from campaigns.forms.trade import BaseJobForm
from campaigns.models import Job, World
from tests.campaigns.helpers import post_terms, roll_freight_offer
from tests.rejections import assert_rejected, get_rejection_code, get_rejection_message


def test_stale_choice_gets_custom_error_message(game):
    job, rim = roll_freight_offer(game), World.objects.filter(region="rim").order_by("name")
    retired_world = rim.exclude(pk=job.destination_id).first()
    worlds.save_world(game.gm, world_id=retired_world.pk, values={"retired": True})
    response = post_terms(game, game.player, job.pk, destination=retired_world.pk)
    assert_rejected(response, "invalid_choice", BaseJobForm.stale_choice_messages["destination"])
    response = game.post(game.gm, "book_entry", kind="tribute", amount=5)
    assert get_rejection_code(response) == "invalid_choice"
    # Django's default message repeats the submitted value.
    assert "tribute" not in get_rejection_message(response)


@pytest.mark.parametrize(("typed", "expected"), [("30 tons", [(30, 9)]), ("30 doses", [])])
def test_quantity_accepts_only_matching_unit(game, typed, expected):
    form = {"kind": "freight", "title": "Wire", "commission": 0, "extra_tons": 0, "rate": "9p"}
    game.post(game.gm, "write_job", quantity=typed, destination=game.get_world("Boros").pk, **form)
    assert list(Job.objects.values_list("quantity", "rate")) == expected
