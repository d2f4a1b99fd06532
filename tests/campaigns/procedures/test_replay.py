"""Stored procedures and rolls after the rules code has changed."""

from dataclasses import replace

import pytest

from campaigns.actions import free_rolls, procedures
from campaigns.models import Procedure
from campaigns.presenters.snapshot import render_event
from campaigns.procedures.registry import PROCEDURE_KINDS
from campaigns.procedures.replay import OUTDATED_MESSAGE
from rules import dice, month_end
from rules.procedure import DicePrompt
from tests import campaign_summary
from tests.campaign_files import export_campaign, import_campaign
from tests.game import dump_database, dump_game_state
from tests.rejections import get_rejection_code
from tests.url_table import build_paths

EXTRA_PROMPT = DicePrompt("omens", "Omens", (6, 6), str)


def run_with_extra_first_prompt(replay, venture):
    replay.request_faces(EXTRA_PROMPT)
    month_end.run_month_end(replay, venture)


def run_with_extra_second_prompt(replay, venture):
    replay.request_faces(replace(EXTRA_PROMPT, key="conditions"))
    replay.request_faces(EXTRA_PROMPT)


def run_with_one_prompt(replay, venture):
    replay.request_faces(replace(EXTRA_PROMPT, key="conditions"))


def build_month_end_patch(**overrides):
    return lambda patch: patch.setitem(
        PROCEDURE_KINDS, "month_end", replace(PROCEDURE_KINDS["month_end"], **overrides)
    )


RULE_CHANGES = {
    "one more question": build_month_end_patch(run_rules=run_with_extra_first_prompt),
    "another open question": build_month_end_patch(run_rules=run_with_extra_second_prompt),
    "other dice": lambda patch: patch.setattr(month_end, "CONDITIONS_DICE", (8, 8)),
    "finished early": build_month_end_patch(run_rules=run_with_one_prompt),
    "other facts": build_month_end_patch(facts_type=int),
    "an unknown kind": lambda patch: patch.delitem(PROCEDURE_KINDS, "month_end"),
    "no roller": lambda patch: Procedure.objects.update(roller=None),
}


@pytest.mark.parametrize("change", RULE_CHANGES)
def test_outdated_procedure_is_reported_and_can_be_exported_and_cancelled(
    game, monkeypatch, change
):
    game.set_captain(edges=["Business Administrator"])
    initial_state = dump_game_state()
    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3")
    game.reroll_dice("5/1")
    RULE_CHANGES[change](monkeypatch)
    assert OUTDATED_MESSAGE in game.get_html(game.player, "bridge")
    assert "Cancel the roll" not in game.get_html(game.player, "bridge")
    assert "Cancel the roll" in game.get_html(game.gm, "bridge")
    gm, before = game.create_client(game.gm), dump_database()
    for url_name in ("roll", "benny", "keep", "losses"):
        response = gm.post(game.build_url(url_name), {"question": game.question_number})
        assert get_rejection_code(response) == "procedure_outdated"
    assert dump_database() == before
    data = export_campaign(game.campaign_id)
    assert game.post(game.gm, "cancel", question=game.question_number).status_code == 302
    assert (dump_game_state(), game.state.procedure) == (initial_state, None)
    assert export_campaign(import_campaign(data).member.campaign_id) == data


def test_every_page_loads_with_outdated_procedure(game, monkeypatch):
    paths, gm = build_paths(game), game.create_client(game.gm)
    game.start_procedure("month_end", "3/4")
    statuses = {name: gm.get(path).status_code for name, path in paths.items()}
    RULE_CHANGES["one more question"](monkeypatch)
    game.set_campaign()
    assert OUTDATED_MESSAGE in gm.get(paths["bridge"]).text
    assert {name: gm.get(path).status_code for name, path in paths.items()} == statuses


def test_stored_roll_is_not_reevaluated(game, monkeypatch):
    free_rolls.roll_trait(game.gm, check=dice.Check("Notice", dice.Die(12, 1)), typed=["7", "2"])
    game.start_procedure("network", "2/6+2")
    before, original_page = (
        campaign_summary.summarize_current_state(game.campaign_id),
        game.get_html(game.player, "history"),
    )
    render_event.cache_clear()
    monkeypatch.setattr(dice, "evaluate_total", None)
    monkeypatch.setattr(dice, "TRAIT_SIDES", (20,))
    monkeypatch.setattr(dice.Check, "bonus", 50)
    assert campaign_summary.summarize_current_state(game.campaign_id) == before
    for page in (original_page, game.get_html(game.player, "history")):
        assert "<small>7 +1 =</small>" in page
        assert page.count("<b>8</b>") == 2
    procedures.keep_result(game.player, question_number=game.question_number)
    assert game.crew.lead_raises == 1


def test_reroll_does_not_reevaluate_earlier_throw(game, monkeypatch):
    game.start_procedure("network", "2/6+2")
    monkeypatch.setattr(dice, "RAISE_MARGIN", 100)
    game.reroll_dice("5/1")
    assert str(game.state.procedure.progress.roll.outcome) == "success with 1 raise"
