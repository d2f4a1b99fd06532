import pytest

from campaigns.actions import free_rolls
from rules.dice import Check, Die
from tests.rejections import get_rejection_code


def test_tray_roll_applies_ship_effects_and_accepts_bennies(game):
    game.set_crew(die="d4-2")
    form = {"character": game.captain.pk, "label": " piloting ", "dice": ["5", "2"]}
    game.post(game.player, "tray", expression="S8 + 1", **form)
    game.post(game.player, "reroll", game.events.last().revision, dice=["7", "1"])
    assert (game.events.last().parsed_detail.roll.outcome.total, game.captain.bennies) == (6, 2)
    game.post(game.gm, "tray", expression="e8", label="Gunnery", dice=["5", ""])
    assert game.events.last().parsed_detail.roll.outcome.total == 5
    game.post(game.player, "tray", quick="2d6", dice=["3 4", ""])
    assert game.events.last().text.endswith("rolls 7.")
    assert game.post(game.player, "tray", quick="d6", secret="on").status_code == 422


@pytest.mark.parametrize(
    ("label", "total"),
    [("Piloting check", 3), ("pilot roll", 3), ("Tricky PILOTING!", 3), ("Shooting the pilot", 5)],
)
def test_tray_label_resolves_to_trait(game, label, total):
    game.set_crew(die="d4-2")
    game.post(
        game.player, "tray", expression="s8", label=label, character=game.captain.pk, dice=[5, 2]
    )
    assert game.events.last().parsed_detail.roll.outcome.total == total


def test_ace_edge_does_not_offset_unskilled_tray_roll(game):
    game.set_captain(edges=["Ace"])
    form = {"label": "Piloting", "character": game.captain.pk, "dice": [3, 2]}
    for expression, total in (("s4-2", 1), ("s6-2", 3)):
        game.post(game.player, "tray", expression=expression, **form)
        assert game.events.last().parsed_detail.roll.outcome.total == total


def test_dice_page_offers_reroll_only_for_viewers_own_roll(game):
    for access, character in ((game.gm, None), (game.player, game.captain.pk)):
        free_rolls.roll_trait(
            access, check=Check("Notice", Die(8)), character_id=character, typed="23"
        )
    *_, gm_url, player_url = (game.build_url("reroll", event.revision) for event in game.events)
    game.post(game.gm, "book_entry", kind="reward", amount=5)
    assert [url in game.get_html(game.gm, "dice") for url in (gm_url, player_url)] == [True, False]
    assert [url in game.get_html(game.player, "dice") for url in (gm_url, player_url)] == [
        False,
        True,
    ]


@pytest.mark.parametrize("command", ["/gmroll s8", "/gr 2d6 loot", "/w gm [[d6]]"])
def test_gm_roll_command_is_secret_and_gm_only(game, command):
    event_count = game.events.count()
    assert get_rejection_code(game.post(game.player, "tray", expression=command)) == "gm_required"
    assert game.events.count() == event_count
    game.post(game.gm, "tray", expression=command)
    assert game.events.last().secret
