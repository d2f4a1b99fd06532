import pytest

from campaigns.actions import calls, characters, support_rolls, undo
from campaigns.journal.state import CrewState
from campaigns.procedures.prompts import OpenPrompt
from tests.campaign_files import export_campaign, import_campaign
from tests.game import Game, dump_game_state
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected, get_rejection_code, raises_rejection


@pytest.fixture
def game(db):
    game = Game(hands=("Sparrow", "Gasket"))
    game.crewmates = [game.add_member(), game.add_member()]
    for access, character in zip(game.crewmates, game.state.characters[1:], strict=True):
        characters.claim_character(access, character_id=character.pk)
    return game


def request_support(game):
    game.post(game.player, "find_work", "network", question=game.question_number, do="help")
    return game.state.procedure.prompt_id


def post_support(game, roll, crewmate_index, dice):
    """Submit the support form from the bridge page of `game.crewmates[crewmate_index]`."""
    page, character = (
        game.get_html(game.crewmates[crewmate_index], "bridge"),
        game.state.characters[1 + crewmate_index],
    )
    form = parse_form_data(page, f"support-{roll}-{character.pk}") | {"dice": dice.split("/")}
    return game.post(game.crewmates[crewmate_index], "support", **form)


def get_last_total(game):
    return game.events.last().parsed_detail.roll.outcome.total


def test_support_bonus_applies_and_follows_helpers_reroll(game):
    before, roll = dump_game_state(), request_support(game)
    post_support(game, roll, 0, "2/3")
    support_form = {"roll": roll, "revision": game.events.last().revision, "throws": 1}
    assert_rejected(
        game.post(game.player, "amend_support", **support_form), "roll_owner_required", "Sparrow"
    )
    for _ in range(2):
        game.post(game.crewmates[0], "amend_support", **support_form, dice=[2, "6+2"])
    assert "+2 Support from Sparrow" in game.get_html(game.player, "bridge")
    game.roll_dice("3/1")
    assert (get_last_total(game), game.state.characters[1].bennies) == (5, 2)
    game.keep_result()
    undo.undo_action(game.gm)
    assert dump_game_state() == before


def test_helper_over_limit_is_rejected_until_gm_removes_one(game):
    roll, gasket = (
        request_support(game),
        {"character_id": game.state.characters[2].pk, "trait": "persuasion"},
    )
    post_support(game, roll, 0, "1/1")
    revision = game.events.last().revision
    with raises_rejection("helper_limit", 1, "Sparrow"):
        support_rolls.roll_support(game.crewmates[1], roll=roll, **gasket)
    game.post(game.gm, "strike_helper", roll=roll, revision=revision)
    post_support(game, roll, 1, "3/5")
    game.roll_dice("3/1")
    assert get_last_total(game) == 4
    with raises_rejection("call_not_found"):
        support_rolls.roll_support(game.crewmates[1], roll=roll, **gasket)


def test_only_gm_removes_helper_from_pending_result(game):
    post_support(game, request_support(game), 0, "1/1")
    game.roll_dice("5/1")
    strike = {"question": game.question_number, "adjust": "off:support:-2:Support from Sparrow"}
    assert get_rejection_code(game.post(game.player, "benny", **strike)) == "gm_required"
    game.post(game.gm, "benny", **strike)
    assert get_last_total(game) == 5


def test_support_roll_applies_helpers_effects_without_rim_modifier(game):
    game.set_crew(world=game.get_world("Haven"))
    sparrow = {"wounds": 1, "edges": ["Reliable"]}
    characters.edit_character(game.gm, character_id=game.state.characters[1].pk, values=sparrow)
    post_support(game, request_support(game), 0, "3/5")
    check = game.events.last().parsed_detail.roll.check
    assert ([*map(str, check.modifiers)], check.free_rerolls) == (["-1 Wounds"], ("Reliable",))


def test_support_is_rejected_for_monthly_test_or_when_disabled(game):
    game.set_campaign(helpers=0)
    assert "Ask for help" not in game.get_html(game.player, "bridge")
    response = game.post(game.player, "find_work", "network", question=0, do="help")
    assert get_rejection_code(response) == "support_disabled"
    game.set_campaign(helpers=1)
    game.start_procedure("month_end", "3/4")
    response = game.post(game.player, "roll", question=game.question_number, do="help")
    assert get_rejection_code(response) == "support_not_applicable"


def test_called_roll_shows_modifier_to_each_player_and_accepts_support(game):
    game.set_captain(traits=[["Notice", "d8"]], wounds=1)
    character_ids = [character.pk for character in game.state.characters[:2]]
    game.post(
        game.gm, "call_for", characters=character_ids, trait=" notice", modifier="-2", why="Smoke"
    )
    flint, sparrow = (call.pk for call in game.state.calls)
    assert "To roll Notice: Flint, Sparrow" in game.get_html(game.crewmates[1], "ledger")
    assert "Roll Notice" not in game.get_html(game.crewmates[1], "bridge")
    assert_rejected(
        game.post(game.crewmates[1], "answer_call", flint), "roll_owner_required", "Flint"
    )

    form = parse_form_data(game.get_html(game.player, "dice"), f"call-{flint}-roll") | {
        "dice": [7, 1]
    }
    game.post(game.player, "answer_call", flint, do="help")
    post_support(game, f"call-{flint}", 1, "3/5")
    assert "+1 Support from Gasket" in game.post(game.player, "answer_call", flint, **form).text
    game.post(game.player, "answer_call", flint, dice=[7, 1])
    assert get_last_total(game) == 5
    assert game.build_url("reroll", game.events.last().revision) in game.get_html(
        game.player, "bridge"
    )

    assert "Notice is not on the sheet" in game.get_html(game.crewmates[0], "bridge")
    game.post(game.crewmates[0], "answer_call", sparrow, die="d10", dice=[9, 1])
    assert (get_last_total(game), game.state.calls) == (7, [])


def test_player_requests_and_withdraws_support_for_free_roll(game):
    game.post(game.player, "skill_roll", character=game.captain.pk, skill="repair", with_help="on")
    (call,) = game.state.calls
    assert "Sparrow helps Flint" in game.get_html(game.crewmates[0], "bridge")
    assert game.post(game.crewmates[0], "withdraw_call", call.pk).status_code == 422
    game.post(game.player, "withdraw_call", call.pk)
    assert game.state.calls == []


def test_import_preserves_calls_and_helpers(game):
    post_support(game, request_support(game), 0, "3/5")
    calls.call_for_roll(game.gm, character_ids=[game.captain.pk], trait="Vigor")
    copy = import_campaign(export_campaign(game.campaign_id))
    state = CrewState.load(copy.crew_id)
    ((_, helper),) = OpenPrompt(state, state.procedure).support_request.support_rolls
    assert (helper.character, state.get_character(state.calls[0].character_id)) == (
        state.characters[1],
        state.characters[0],
    )
