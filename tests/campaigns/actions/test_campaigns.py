import pytest
from django.urls import reverse

from campaigns.actions import campaigns, undo
from campaigns.models import Crew
from tests.rejections import raises_rejection


@pytest.mark.parametrize(
    "switch", [{"loan_boost": "kept"}, {"loan_failure": "whole_term"}, {"hold_stake": "returned"}]
)
def test_switch_change_is_rejected_during_month_end(game, switch):
    game.start_procedure("month_end", "3/4")
    with raises_rejection("month_end_in_progress", "Flint's crew"):
        campaigns.change_settings(game.gm, values=switch)
    undo.cancel_procedure(game.gm, question_number=game.question_number)
    campaigns.change_settings(game.gm, values=switch)
    game.start_procedure("month_end", "3/4")
    with raises_rejection("month_end_in_progress"):
        undo.undo_action(game.gm, campaign_wide=True)


def test_switch_change_is_allowed_during_unrelated_procedure(game):
    game.start_procedure("network", "2/3")
    campaigns.change_settings(game.gm, values={"loan_boost": "kept"})
    assert game.state.business_state.switches.loan_boost == "kept"


def test_new_campaign_books_cash_as_opening_balance(game):
    form = {"name": "New", "economy": "both", "ship": "Skiff", "captain": "Me"}
    game.create_client(game.gm).post(
        reverse("new_campaign"), form | {"world": "Haven", "cash": "1,200p"}
    )
    crew = Crew.objects.select_related("world").latest("pk")
    assert (crew.world.name, crew.cash) == ("Haven", 1200)
    assert [entry.kind for entry in crew.entries.all()] == ["opening"]
