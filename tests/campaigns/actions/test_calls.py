import pytest

from campaigns.actions import calls, support_rolls
from campaigns.procedures.runner import RollAttempt
from rules.dice import Modifier
from tests.campaigns.helpers import (
    STRIKE_SMOKE,
    assert_rejected_without_changes,
    call_captain_roll,
    get_last_modifiers,
    get_last_roll,
    reassign_account_name,
    roll_skill,
)
from tests.html_forms import parse_form_data

SMOKE = Modifier("Smoke", -4, "situation")


def call_for_notice(game, modifier=None):
    calls.call_for_roll(game.gm, character_ids=[game.captain.pk], trait="Notice", modifier=modifier)
    return game.state.calls[0].pk


def test_call_and_support_ownership_is_unchanged_by_rename(game):
    call_id = call_for_notice(game)
    calls.answer_call(game.player, call_id=call_id, attempt=RollAttempt(), purpose="help")
    roll = f"call-{call_id}"
    support_rolls.roll_support(
        game.gm,
        roll=roll,
        character_id=game.state.characters[1].pk,
        trait="repair",
        typed=["3", "2"],
    )
    support = {"roll": roll, "revision": game.events.last().revision, "throws": 1}
    same_name_member = reassign_account_name(game, game.gm)
    assert_rejected_without_changes(lambda: game.post(same_name_member, "withdraw_call", call_id))
    assert_rejected_without_changes(lambda: game.post(same_name_member, "answer_call", call_id))
    assert_rejected_without_changes(lambda: game.post(same_name_member, "amend_support", **support))


def test_player_cannot_remove_gm_modifier_from_called_roll(game):
    call_id = call_for_notice(game, SMOKE)
    assert STRIKE_SMOKE in game.get_html(game.gm, "bridge")
    assert STRIKE_SMOKE not in game.get_html(game.player, "bridge")
    assert_rejected_without_changes(
        lambda: game.post(game.player, "answer_call", call_id, adjust=STRIKE_SMOKE)
    )
    for data in ({}, {"with_help": "on"}):
        assert_rejected_without_changes(
            lambda data=data: roll_skill(game, "notice", adjust=STRIKE_SMOKE, **data)
        )
    roll_skill(game, "notice")
    revision = game.events.last().revision
    assert get_last_roll(game).outcome.total == -1
    assert_rejected_without_changes(
        lambda: game.post(game.player, "reroll", revision, adjust=STRIKE_SMOKE)
    )
    game.post(game.gm, "reroll", revision, adjust=STRIKE_SMOKE)
    assert get_last_roll(game).outcome.total == 3


def test_player_cannot_withdraw_call_with_gm_modifier(game):
    roll_skill(game, "notice", with_help="on")
    call_id = game.state.calls[0].pk
    game.post(game.gm, "answer_call", call_id, do="modifier", modifier=-4)
    assert_rejected_without_changes(lambda: game.post(game.player, "withdraw_call", call_id))


def test_secret_answer_hides_roll_and_leaves_call_open(game):
    call_id = call_for_notice(game, SMOKE)
    public_revision = game.state.campaign.public_revision
    game.post(game.gm, "answer_call", call_id, secret="on", dice=[3, 2])
    assert (game.events.last().secret, get_last_roll(game).outcome.total) == (True, -1)
    assert (game.state.campaign.public_revision, len(game.state.calls)) == (public_revision, 1)
    assert_rejected_without_changes(
        lambda: game.post(game.player, "answer_call", call_id, secret="on")
    )
    for data in ({"do": "help"}, {"do": "modifier", "modifier": -1}, {"adjust": STRIKE_SMOKE}):
        assert_rejected_without_changes(
            lambda data=data: game.post(game.gm, "answer_call", call_id, secret="on", **data)
        )
    game.post(game.player, "answer_call", call_id, do="help")
    support = {"roll": f"call-{call_id}", "character": game.state.characters[1].pk}
    assert_rejected_without_changes(
        lambda: game.post(game.gm, "support", **support, skill="repair", secret="on")
    )


@pytest.mark.parametrize(
    ("edge", "checkboxes", "expected"),
    [
        ("Streetwise", {"ticked": "on:edge:2:Streetwise"}, ["+2 Streetwise"]),
        ("Attractive", {"ticked": "on:edge:1:Attractive"}, ["+1 Attractive"]),
        ("Mean", {"starts_ticked": "on:edge:-1:Mean"}, []),
    ],
)
def test_edge_selected_with_support_request_applies_to_sheet_roll(game, edge, checkboxes, expected):
    game.set_captain(edges=[edge])
    roll_skill(game, "networking", with_help="on", **checkboxes)
    form = parse_form_data(game.get_html(game.player, "bridge"), f"skills-{game.captain.pk}")
    roll_skill(game, "networking", **form)
    assert [str(modifier) for modifier in get_last_roll(game).check.modifiers] == expected
    assert game.state.calls == []


@pytest.mark.parametrize(
    ("view", "roll"),
    [("skill_roll", {"skill": "piloting"}), ("tray", {"expression": "s8 Piloting"})],
)
def test_any_roll_of_called_trait_answers_call(game, view, roll):
    call_captain_roll(game, "Piloting", "Storm", -2)
    roll = {**roll, "character": game.captain.pk}
    assert "-2 Storm on Piloting" in game.get_text(game.player, "bridge")
    assert "-2 Storm" in game.get_text(game.player, "dice_odds", **roll)
    game.post(game.player, view, **roll)
    assert (get_last_modifiers(game), game.state.calls) == (["-2 Storm"], [])


def test_call_stays_open_after_other_trait_secret_or_crewmate_roll(game):
    call_captain_roll(game, "Piloting", "Storm", -2)
    roll = {"character": game.captain.pk, "skill": "piloting"}
    game.post(game.gm, "skill_roll", **roll, secret="on")
    game.post(game.add_member(), "skill_roll", **roll)
    game.post(game.player, "skill_roll", **roll | {"skill": "repair"})
    assert (get_last_modifiers(game), len(game.state.calls)) == ([], 1)


def test_support_request_from_sheet_reuses_open_call(game):
    call_captain_roll(game, "Piloting", "Storm", -2)
    game.post(game.player, "skill_roll", character=game.captain.pk, skill="piloting", with_help=1)
    (open_call,) = game.state.calls
    assert open_call.preparation.wants_help
    assert len(open_call.preparation.all_adjustments) == 1


@pytest.mark.parametrize(
    ("typed", "trait"),
    [
        ("pilot check", "Piloting"),
        ("Vigor roll", "Vigor"),
        ("Weird Science", "Weird Science"),
        ("Test", "Test"),
    ],
)
def test_call_resolves_trait_from_free_text(game, typed, trait):
    game.set_captain(traits=[["Science", "d8"], ["Vigor", "d6"]])
    call_captain_roll(game, typed)
    assert game.state.calls[0].trait == trait
