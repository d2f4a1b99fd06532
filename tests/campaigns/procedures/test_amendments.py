import pytest

from tests.campaigns.helpers import (
    STRIKE_SMOKE,
    assert_rejected_without_changes,
    get_last_roll,
    get_pending_roll,
    post_networking,
    reassign_account_name,
)
from tests.html_forms import parse_form_data
from tests.rejections import assert_rejected


def post_amendment(game, access, **form):
    return game.post(access, "benny", question=game.question_number, **form)


def test_only_characters_player_roller_and_gm_can_amend_result(game, crewmate):
    other = game.add_member()
    post_networking(game, crewmate, roller=f"{game.captain.pk}:0", dice=[2, 3])
    for name in ("keep", "benny"):
        assert_rejected(
            game.post(other, name, question=game.question_number), "roll_owner_required", "Flint"
        )
    assert 'action="' + game.build_url("keep") not in game.get_html(other, "bridge")
    for access in (crewmate, game.player, game.gm):
        post_amendment(game, access, dice=[3, 2])
    assert game.captain.bennies == 0
    assert game.post(crewmate, "keep", question=game.question_number).status_code == 302


def test_modifiers_accumulate_and_are_removable_before_or_after_roll(game):
    post_networking(game, game.gm, do="modifier", modifier=-2, why="Curfew")
    game.post(
        game.player, "roll", question=game.question_number, do="modifier", modifier=1, why="Bribe"
    )
    game.post(game.player, "roll", question=game.question_number, dice=[4, 2])
    post_amendment(game, game.player, dice=[3, 1])
    assert [verdict.outcome.total for verdict in get_pending_roll(game).verdicts] == [3, 2]
    post_amendment(game, game.gm, adjust="off:situation:-2:Curfew")
    post_amendment(game, game.player, do="modifier", modifier="+3", why="Old friend")
    assert [verdict.outcome.total for verdict in get_pending_roll(game).verdicts] == [8, 7]
    assert "strikes -2 Curfew, and the roll stands at 5" in game.get_html(game.player, "history")


@pytest.mark.parametrize(
    "adjust",
    [
        "on:edge:2:Streetwise",
        "on:support:2:Support from nobody",
        "off::-1:Wounds",
        "off:edge:-1:Wounds",
    ],
)
def test_player_cannot_forge_edge_or_support_or_remove_wound(game, adjust):
    game.set_captain(wounds=1)
    post_networking(game, game.player, dice=[4, 2])
    assert post_amendment(game, game.player, adjust=adjust).status_code == 422
    assert get_pending_roll(game).outcome.total == 3


def test_optional_edge_applies_before_or_after_roll(game):
    game.set_captain(edges=["Streetwise", "Mean"])
    form = parse_form_data(
        game.get_html(game.player, "bridge"),
        game.build_url("find_work", "network").replace("/", "-"),
    )
    assert form["ticked"] == "on:edge:-1:Mean"
    form |= {"ticked": "on:edge:2:Streetwise", "dice": [3, 2]}
    game.post(game.player, "find_work", "network", **form)
    assert [str(modifier) for modifier in get_pending_roll(game).check.modifiers] == [
        "+2 Streetwise"
    ]
    post_amendment(game, game.player, adjust="on:edge:-1:Mean")
    assert get_pending_roll(game).outcome.total == 4


def test_procedure_roll_ownership_is_unchanged_by_rename(game):
    game.start_procedure("network", "3/2", game.player, roller=f"{game.state.characters[1].pk}:0")
    same_name_member = reassign_account_name(game, game.player)
    for url_name in ("keep", "benny"):
        assert_rejected_without_changes(
            lambda name=url_name: game.post(same_name_member, name, question=game.question_number)
        )
    assert game.post(game.player, "keep", question=game.question_number).status_code == 302


def test_player_cannot_remove_gm_modifier_from_procedure(game):
    smoke = {"do": "modifier", "modifier": -4, "why": "Smoke"}
    game.post(game.gm, "find_work", "network", question=game.question_number, **smoke)
    strike = {"adjust": STRIKE_SMOKE}
    assert_rejected_without_changes(
        lambda: game.post(game.player, "roll", question=game.question_number, **strike)
    )
    game.roll_dice("3/2")
    assert_rejected_without_changes(
        lambda: game.post(game.player, "benny", question=game.question_number, **strike)
    )


@pytest.mark.parametrize(("before", "after", "total"), [([], ["Elan"], 3), (["Elan"], [], 5)])
def test_sheet_edit_does_not_change_earlier_reroll_bonus(game, before, after, total):
    game.set_captain(edges=before)
    game.start_procedure("network", "2/1", game.player)
    game.reroll_dice("3/2")
    game.set_captain(edges=after)
    assert ("Benny, +2 Elan" in game.get_text(game.player, "bridge")) == bool(before)
    game.post(game.player, "benny", question=game.question_number, do="modifier", modifier=1)
    assert get_last_roll(game).outcome.total == total + 1
