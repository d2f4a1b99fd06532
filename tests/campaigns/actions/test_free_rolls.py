import pytest

from campaigns.actions import cash, characters
from tests.campaigns.helpers import (
    assert_rejected_without_changes,
    get_last_roll,
    post_networking,
    reassign_account_name,
    roll_skill,
)
from tests.rejections import assert_rejected, get_rejection_code


def test_superseded_free_roll_rejects_benny(game):
    for _ in range(2):
        game.post(game.player, "skill_roll", character=game.captain.pk, skill="repair", dice=[2, 3])
    first = game.events.last().revision - 1
    assert get_rejection_code(game.post(game.player, "reroll", first)) == "roll_closed"
    assert game.captain.bennies == 3


def test_free_roll_closes_on_characters_next_roll_or_benny_reset(game, crewmate):
    def roll_repair():
        game.post(game.player, "skill_roll", character=game.captain.pk, skill="repair", dice=[3, 2])
        return game.events.last().revision

    def is_reroll_offered(revision):
        return game.build_url("reroll", revision) in game.get_html(game.player, "bridge")

    revision = roll_repair()
    cash.book_entry(game.gm, kind="reward", amount=5)
    for _ in range(25):
        game.post(crewmate, "tray", quick="s8", character=game.state.characters[1].pk)
    assert is_reroll_offered(revision)
    assert_rejected(game.post(crewmate, "reroll", revision), "roll_owner_required", "Flint")
    game.post(game.player, "reroll", revision, do="modifier", modifier=3)
    assert game.events.last().text.endswith("stands at 4, success.")
    for close_roll in (
        lambda: characters.reset_bennies(game.gm),
        lambda: post_networking(game, game.player),
    ):
        revision = roll_repair()
        close_roll()
        assert not is_reroll_offered(revision)
        assert get_rejection_code(game.post(game.player, "reroll", revision)) == "roll_closed"


def test_luck_applies_on_reset_and_custom_effect_on_its_trait(game):
    custom_effect = {
        "name": "Keen",
        "on": ["Notice"],
        "modifier": 2,
        "free_reroll": True,
        "benny_bonus": 1,
    }
    game.set_captain(
        edges=["Luck", "Great Luck", "Bad Luck"],
        own_edges=[custom_effect],
        traits=[["Notice", "d8"]],
    )
    characters.reset_bennies(game.gm)
    assert game.captain.bennies == 4
    game.post(game.player, "skill_roll", character=game.captain.pk, skill="notice", dice=[1, 2])
    for command in ("free", ""):
        game.post(game.player, "reroll", game.events.last().revision, do=command, dice=[7, 1])
    assert [
        verdict.outcome.total for verdict in game.events.last().parsed_detail.roll.verdicts
    ] == [
        4,
        9,
        10,
    ]


def test_free_roll_ownership_is_unchanged_by_rename(game):
    sparrow = game.state.characters[1]
    roll_skill(game, "repair", character=sparrow.pk)
    revision = game.events.last().revision
    same_name_member = reassign_account_name(game, game.player)
    assert_rejected_without_changes(lambda: game.post(same_name_member, "reroll", revision))
    assert game.build_url("reroll", revision) in game.get_html(game.player, "bridge")
    game.post(game.player, "reroll", revision)
    assert game.state.characters[1].bennies == 2


@pytest.mark.parametrize(
    ("url_name", "data"),
    [("skill_roll", {"skill": "notice", "modifier": -1}), ("tray", {"expression": "s4-1"})],
)
def test_player_removes_own_modifier(game, url_name, data):
    game.post(game.player, url_name, character=game.captain.pk, dice=[3, 2], **data)
    (modifier,) = get_last_roll(game).check.modifiers
    strike = f"off:player:-1:{modifier.name}"
    assert strike in game.get_html(game.player, "bridge")
    game.post(game.player, "reroll", game.events.last().revision, adjust=strike)
    assert get_last_roll(game).outcome.total == 3


@pytest.mark.parametrize(("skill", "die"), [("notice", "d4"), ("vigor", "d4"), ("taunt", "d4-2")])
def test_trait_absent_from_sheet_rolls_default_die(game, skill, die):
    roll_skill(game, skill)
    assert str(get_last_roll(game).check.die) == die
