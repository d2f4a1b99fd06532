import pytest

from campaigns.actions import business, cash, corrections, damage, undo
from campaigns.actions.corrections import Reason
from rules.dice import Die
from rules.effects import TraitRollRequest
from tests.rejections import raises_rejection


def test_bobble_heads_stay_on_manifest_until_dumped(game):
    game.set_crew(die="d12")
    business.spend_steps(game.gm, spend_key="cargo_hold")
    game.play_month_end("5/1")
    game.roll_dice("1/1")
    game.keep_result()
    game.play_month_end("5/1")
    assert "bobble-heads Nobody would buy them" in game.get_text(game.player, "manifest")
    assert game.state.space.free_tons == 100
    damage.dump_bobble_heads(game.player)
    assert "Nobody would buy them" not in game.get_text(game.player, "manifest")


def test_damage_is_named_in_roll_modifiers_and_repair_preview(game):
    game.set_crew(die="d12")
    for name, grade in (("Bent fin", "minor"), ("Cracked core", "major")):
        game.post(game.gm, "record_damage", name=name, grade=grade, penalty="1", skills="piloting")
    game.post(game.player, "skill_roll", character=game.captain.pk, skill="piloting", dice=[3, 2])
    assert [
        modifier.name for modifier in game.events.last().parsed_detail.roll.check.modifiers
    ] == [
        "Damage: Bent fin",
        "Damage: Cracked core",
    ]
    assert "Mends Bent fin (minor, -1 Piloting). " in game.get_text(
        game.player, "choose", "minor_repairs"
    )
    with raises_rejection("damage_name_taken"):
        damage.record_damage(game.gm, grade="minor", name="Bent fin")


def test_only_gm_repairs_damage_with_cash_entry(game):
    cash.book_entry(game.gm, kind="reward", amount=100)
    for _ in range(2):
        damage.record_damage(game.gm, grade="major")
    first, second = game.state.damage
    with raises_rejection("gm_required"):
        cash.book_entry(game.player, kind="repairs", amount=-60, mends=[first.pk])
    game.post(game.gm, "book_entry", kind="repairs", amount=60, mends=first.pk)
    assert (game.crew.cash, game.state.damage) == (40, [second])
    undo.undo_action(game.gm)
    assert (game.crew.cash, game.state.damage) == (100, [first, second])


@pytest.mark.parametrize("by_month_end", [True, False])
def test_bankruptcy_clears_damage(game, by_month_end):
    damage.record_damage(game.gm, grade="major", name="Coil", skills=["repair"], penalty=-3)
    game.set_crew(die="d4-2")
    if by_month_end:
        game.play_month_end("1/2")
    else:
        corrections.set_die(game.gm, die="bankrupt", reason=Reason("Seized"))
    assert game.crew.is_bankrupt
    assert (
        game.state.build_check(game.captain, TraitRollRequest("repair", die=Die(6))).modifiers == ()
    )
    undo.undo_action(game.gm)
    assert [damage_row.name for damage_row in game.state.damage] == ["Coil"]
