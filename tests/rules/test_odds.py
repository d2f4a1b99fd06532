from dataclasses import astuple

import icepool
import pytest

from rules import dice, odds
from rules.characters import Sheet
from rules.dice import LADDER, Check, Die, Modifier, Throw
from rules.edges import PRESETS
from rules.effects import TraitRollRequest, build_check


@pytest.mark.parametrize("die", LADDER, ids=str)
@pytest.mark.parametrize("wild", [0, 6, 10])
def test_roll_odds_match_icepool(die, wild):
    wild_die = icepool.d(wild).explode(depth=6) if wild else icepool.Die([0])
    highest = icepool.map(
        lambda trait_total, wild_total: (
            0 if trait_total == wild_total == 1 else max(trait_total, wild_total)
        ),
        icepool.d(die.sides).explode(depth=6),
        wild_die,
    )
    for modifier, target in [(-6, 4), (-2, 4), (0, 4), (0, 7), (3, 4), (8, 4)]:
        required = target - modifier - die.bonus
        grades = highest.map(
            lambda total, required=required: (
                total and 1 + (total >= required) + (total >= required + 4)
            )
        )
        check = Check("Trait", die, (Modifier("", modifier),), wild, target)
        expected = [float(grades.probability(grade)) for grade in range(4)]
        assert astuple(odds.compute_roll_odds(check)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("die", LADDER, ids=str)
@pytest.mark.parametrize("rerolls", [1, 2])
def test_free_reroll_odds_match_icepool(die, rerolls):
    trait, wild = (icepool.d(sides).explode(depth=6) for sides in (die.sides, 6))
    for modifier in (-3, 0, 2):
        required = 4 - modifier - die.bonus

        def get_grade(trait_total, wild_total, required=required):
            return (
                0
                if trait_total == wild_total == 1
                else 1
                + (max(trait_total, wild_total) >= required)
                + (max(trait_total, wild_total) >= required + 4)
            )

        grades = icepool.map(get_grade, trait, wild).reroll([1], depth=rerolls)
        check = Check("Trait", die, (Modifier("", modifier),), free_rerolls=("A", "B")[:rerolls])
        expected = [float(grades.probability(grade)) for grade in range(4)]
        assert astuple(odds.compute_roll_odds(check)) == pytest.approx(expected, abs=1e-12)


def test_elan_applies_to_benny_reroll_odds_but_not_free_reroll_odds():
    check = build_check(
        Sheet({"persuasion": Die(6)}, edges=(PRESETS["Elan"],)), TraitRollRequest("persuasion")
    )
    failed = dice.evaluate_throw(check, Throw((2,), (3,)))
    assert odds.compute_improvement_chance(failed) == pytest.approx(35 / 36)
    assert odds.compute_improvement_chance(failed, free=True) == pytest.approx(3 / 4)


def test_benny_odds_match_closed_form_values():
    check = Check("Trait", Die(6))
    assert odds.compute_pass_chance_with_benny(check) == pytest.approx(3 / 4 + 2 / 9 * 3 / 4)
    assert odds.compute_roll_odds(check).expected_failure_count == pytest.approx(1 / 3)
    assert odds.compute_improvement_chance(
        dice.evaluate_throw(check, Throw((2,), (3,)))
    ) == pytest.approx(3 / 4)
    passed = dice.evaluate_throw(check, Throw((5,), (3,)))
    assert odds.compute_improvement_chance(passed) == pytest.approx(1 - (31 / 36) ** 2)
