"""Generate the player-facing description of an `Effect` from its fields."""

from collections.abc import Callable

from rules.characters import Sheet
from rules.edges import EVERY_ROLL, MONTHLY_TEST, SUPPORT, Effect
from rules.formatting import format_count, format_signed

_EMPTY_SHEET = Sheet({})
_ROLL_LABELS = {EVERY_ROLL: "every roll", SUPPORT: "Support", MONTHLY_TEST: "the monthly test"}


def describe_effect(
    effect: Effect, get_trait_name: Callable[[str], str] = _EMPTY_SHEET.get_trait_name
) -> str:
    benny_noun = "Benny" if abs(effect.bennies_at_reset) == 1 else "Bennies"
    parts = (
        (effect.modifier, format_signed(effect.modifier)),
        (effect.free_reroll, "a free reroll"),
        (effect.benny_bonus, f"{format_signed(effect.benny_bonus)} with a Benny"),
        (
            effect.ignores_penalties,
            f"ignores {format_count(effect.ignores_penalties, 'point')} of penalties",
        ),
        (effect.ignores_wounds, f"ignores {format_count(effect.ignores_wounds, 'Wound')}"),
        (effect.allows_bennies, "allows Bennies"),
        (
            effect.bennies_at_reset,
            f"{format_signed(effect.bennies_at_reset)} {benny_noun} at a reset",
        ),
    )
    description = " and ".join(phrase for applies, phrase in parts if applies)
    traits = (EVERY_ROLL,) if EVERY_ROLL in effect.on else effect.on
    if traits:
        description += (
            f" on {', '.join(_ROLL_LABELS.get(trait) or get_trait_name(trait) for trait in traits)}"
        )
    return f"{description}, when ticked" if effect.modifier and not effect.ticked else description
