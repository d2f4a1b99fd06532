from tests.campaigns.helpers import get_last_modifiers, post_networking
from tests.html_forms import parse_form_data
from tests.rejections import get_rejection_code, raises_rejection


def test_only_officer_can_roll_monthly_test(game):
    game.start_procedure("month_end", "3/4")
    with raises_rejection("roller_ineligible"):
        game.roll_dice("5/5", roller=f"{game.state.characters[1].pk}:0")


def test_default_roller_is_own_character_and_better_odds_are_shown(game, crewmate):
    assert "Flint has better odds: 75% to pass" in game.get_html(crewmate, "bridge")
    assert "better odds" not in game.get_html(game.player, "bridge")
    post_networking(game, crewmate)
    assert game.state.procedure.roller.name == "Sparrow"


def test_member_without_character_defaults_to_best_roller_after_effects(game, crewmate):
    game.set_captain(wounds=2)
    post_networking(game, game.add_member())
    assert game.state.procedure.roller.name == "Sparrow"


def test_rolling_for_crewmate_requires_explicit_selection(game, crewmate):
    game.start_procedure("month_end", "3/4")
    response = game.post(crewmate, "roll", question=game.question_number)
    assert get_rejection_code(response) == "roller_not_selected"
    assert "Roll for an absent crewmate" in game.get_html(crewmate, "bridge")


def test_selected_roller_persists_when_modifier_is_added(game):
    sparrow = game.state.characters[1]
    form = {"roller": f"{sparrow.pk}:0", "modifier": -1, "do": "modifier"}
    game.post(game.player, "find_work", "network", question=game.question_number, **form)
    game.post(game.player, "roll", **parse_form_data(game.get_html(game.player, "bridge"), "roll"))
    assert (game.events.last().character_id, get_last_modifiers(game)) == (
        sparrow.pk,
        ["-1 Situation"],
    )


def test_gm_modifier_does_not_select_roller(game):
    game.post(
        game.gm, "find_work", "network", question=game.question_number, modifier=-1, do="modifier"
    )
    assert game.state.procedure.roller is None
