import pytest

from campaigns.actions import business, free_rolls
from campaigns.procedures import dice
from rules.dice import Check, Die
from tests.campaigns.helpers import get_pending_roll, post_networking
from tests.game import dump_database
from tests.rejections import get_rejection_code, raises_rejection


def test_failed_reroll_rolls_back_benny(pending_game, monkeypatch):
    before = dump_database()
    with raises_rejection("face_out_of_range"):
        pending_game.reroll_dice("7/1")
    monkeypatch.setattr(dice, "format_result", lambda roll: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        pending_game.reroll_dice("5/1")
    assert dump_database() == before


def test_open_procedure_blocks_spends_but_not_free_rolls(pending_game):
    with raises_rejection("procedure_in_progress"):
        business.spend_steps(pending_game.player, spend_key="upgrade")
    free_rolls.roll_trait(pending_game.player, check=Check("Notice", Die(6)), typed=["4", "2"])
    assert pending_game.state.procedure.progress.roll.outcome.total == 3


def test_result_stays_pending_without_bennies(game):
    game.set_captain(bennies=0)
    post_networking(game, game.player, dice=[1, 1])
    assert (get_pending_roll(game).outcome.critical, game.crew.day) == (True, 1)


def test_economy_change_and_benny_reset_are_rejected_during_procedure(game):
    game.start_procedure("network", "2/3")
    response = game.post(game.gm, "settings", name="Drift", economy="business", helpers=1)
    assert get_rejection_code(response) == "procedure_in_progress"
    assert get_rejection_code(game.post(game.gm, "reset_bennies")) == "procedure_in_progress"
