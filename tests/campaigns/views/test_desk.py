import pytest

from campaigns.actions import opening_state, undo
from tests.game import dump_game_state
from tests.rejections import assert_rejected


@pytest.mark.parametrize(
    ("name", "form", "field", "value"),
    [
        ("set_die", {"die": "d10"}, "die", "d10"),
        ("adjust_cash", {"amount": "-1,200p"}, "cash", -1200),
        ("pass_days", {"days": " 3 "}, "day", 4),
        ("grant_search", {}, "searches", 2),
    ],
)
def test_correction_requires_reason_and_is_undoable(game, name, form, field, value):
    before = dump_game_state()
    assert_rejected(game.post(game.gm, name, **form), "required", "Reason")
    game.post(game.gm, name, reason="Agreed at the table", **form)
    assert getattr(game.crew, field) == value
    assert "Reason: Agreed at the table" in game.get_html(game.player, "bridge")
    undo.undo_action(game.gm)
    assert dump_game_state() == before


def test_correction_is_dated_today_and_linked_to_original(game):
    game.post(game.gm, "book_entry", kind="fuel", amount=500)
    original = game.events.last().revision
    game.play_month_end("5/1")
    assert "Fuel, -500p" in game.get_html(game.gm, "desk", corrects=original)
    game.post(game.gm, "adjust_cash", amount=450, reason="It was 50", corrects=original)
    assert [(entry.month, entry.balance) for entry in game.entries] == [(1, -500), (2, -50)]
    assert "It was 50" in game.get_html(game.player, "event", original)
    assert game.events.last().parsed_detail.links == (("The original", original),)


def test_gm_overrules_pending_result(game):
    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3")
    form = {
        "question": game.question_number,
        "outcome": "success with 1 raise",
        "reason": "Cocked die",
    }
    game.post(game.gm, "overrule", **form)
    assert (game.crew.die, game.crew.month) == ("d8", 2)
    undo.undo_action(game.gm)
    assert (game.crew.die, game.crew.month) == ("d6", 1)


def test_opening_state_form_lists_existing_loans_and_jobs(game):
    game.accept_job()
    opening_state.set_opening_state(
        game.gm, values={}, loans=[{"lender": "legitimate", "repayments": 2}]
    )
    page = game.get_text(game.gm, "move_in")
    assert "added again: Legitimate loan, 2 months left" in page
    assert "added again: Pumps: 40 tons for Osiris" in page
