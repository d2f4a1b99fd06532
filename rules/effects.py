"""Build a `Check` from a sheet, a roll request, ship effects and manual adjustments.

Rolls, odds, forecasts and roller selection all use `build_check`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rules.characters import Sheet
from rules.dice import (
    DEFAULT_TARGET,
    UNSKILLED,
    WILD_SIDES,
    Check,
    Die,
    Modifier,
    ModifierSource,
    Outcome,
)
from rules.edges import EVERY_ROLL, MONTHLY_TEST, SUPPORT, Effect
from rules.formatting import format_signed

# Indexed by `Outcome.grade`.
SUPPORT_BONUSES = (-2, 0, 1, 2)
MAX_SUPPORT_BONUS = 4
DEFAULT_HELPER_COUNT = 1
MAX_HELPER_COUNT = 4


@dataclass(frozen=True)
class TraitRollRequest:
    """A trait roll that is not yet tied to a sheet. `die`, if set, overrides the sheet's die."""

    trait: str
    modifiers: tuple[Modifier, ...] = ()
    die: Die | None = None
    label: str = ""
    # Whether this is a Support roll for another character.
    supporting: bool = False
    wild: int = WILD_SIDES
    target: int = DEFAULT_TARGET

    @property
    def takes_support(self) -> bool:
        return self.trait != MONTHLY_TEST and not self.supporting


@dataclass(frozen=True)
class Adjustment:
    """A manual addition or removal of `modifier` on one roll. An Edge is ticked or unticked."""

    modifier: Modifier
    # True adds `modifier`, and False removes it.
    on: bool = True

    def __str__(self) -> str:
        verbs = ("ticks", "unticks") if self.modifier.source == "edge" else ("adds", "strikes")
        return f"{verbs[not self.on]} {self.modifier}"


def build_support_modifier(helper_name: str, outcome: Outcome) -> Modifier:
    return Modifier(f"Support from {helper_name}", SUPPORT_BONUSES[outcome.grade], "support")


def describe_support_outcome(outcome: Outcome) -> str:
    return f"The roll gets {format_signed(SUPPORT_BONUSES[outcome.grade])}"


def _apply_offsets(check: Check, modifiers: Iterable[Modifier]) -> Check:
    """Return `check` with `modifiers`, recomputing the Support cap and the penalty offsets."""
    applied = [modifier for modifier in modifiers if modifier.source != "offset"]
    support_total = sum(modifier.value for modifier in applied if modifier.source == "support")
    relief_total = sum(modifier.value for modifier in applied if modifier.source == "relief")
    # Support counts as one modifier, so it is a penalty only if its total is negative.
    other_values = [modifier.value for modifier in applied if modifier.source != "support"]
    penalty_total = -sum(min(0, value) for value in (*other_values, support_total)) - relief_total
    if support_total > MAX_SUPPORT_BONUS:
        applied.append(
            Modifier(
                f"Support stops at {MAX_SUPPORT_BONUS:+d}",
                MAX_SUPPORT_BONUS - support_total,
                "offset",
            )
        )
    for offset in check.offsets:
        if points := min(offset.value, penalty_total):
            applied.append(Modifier(offset.name, points, "offset"))
            penalty_total -= points
    return replace(check, modifiers=tuple(applied))


def apply_adjustment(check: Check, adjustment: Adjustment) -> Check:
    """Return `check` with `adjustment` applied. Removing an absent modifier is a no-op.

    So is ticking an Edge that is not in `check.unticked`.
    """
    modifier, applied, unticked = adjustment.modifier, list(check.modifiers), list(check.unticked)
    is_edge = modifier.source == "edge"
    if adjustment.on and (not is_edge or modifier in unticked):
        applied.append(modifier)
        unticked = [edge for edge in unticked if edge != modifier]
    elif not adjustment.on and modifier in applied:
        applied.remove(modifier)
        unticked += [modifier] * is_edge
    return _apply_offsets(replace(check, unticked=tuple(unticked)), applied)


def _filter_applicable_effects(
    effects: Iterable[Effect], sheet: Sheet, request: TraitRollRequest
) -> list[Effect]:
    roll_keys = {request.trait, sheet.resolve_trait(request.trait)}
    roll_keys |= {EVERY_ROLL} if request.trait != MONTHLY_TEST else set()
    roll_keys |= {SUPPORT} if request.supporting else set()
    return [effect for effect in effects if roll_keys.intersection(effect.on)]


def _build_injury_modifiers(sheet: Sheet, edges: Sequence[Effect]) -> list[Modifier]:
    modifiers, remaining_wounds = [Modifier("Wounds", -sheet.wounds)], sheet.wounds
    for edge in edges:
        modifiers.append(Modifier(edge.name, min(remaining_wounds, edge.ignores_wounds), "relief"))
        remaining_wounds -= modifiers[-1].value
    return [
        modifier for modifier in (*modifiers, Modifier("Fatigue", -sheet.fatigue)) if modifier.value
    ]


def build_check(
    sheet: Sheet,
    request: TraitRollRequest,
    ship_effects: Iterable[Effect] = (),
    adjustments: Iterable[Adjustment] = (),
) -> Check:
    edges = _filter_applicable_effects(sheet.effects, sheet, request)
    is_character_trait = request.trait != MONTHLY_TEST

    def build_edge_modifiers(*, ticked: bool) -> tuple[Modifier, ...]:
        matching_edges = (edge for edge in edges if edge.modifier and edge.ticked == ticked)
        return tuple(Modifier(edge.name, edge.modifier, "edge") for edge in matching_edges)

    check = Check(
        request.label or sheet.get_trait_name(request.trait),
        request.die or sheet.get_die(request.trait),
        wild=request.wild,
        target=request.target,
        bennies=is_character_trait or any(edge.allows_bennies for edge in edges),
        unticked=build_edge_modifiers(ticked=False),
        on_a_benny=tuple(
            Modifier(edge.name, edge.benny_bonus) for edge in edges if edge.benny_bonus
        ),
        offsets=tuple(
            Modifier(edge.name, edge.ignores_penalties) for edge in edges if edge.ignores_penalties
        ),
        free_rerolls=tuple(edge.name for edge in edges if edge.free_reroll),
    )
    ship_modifiers = [
        Modifier(effect.name, effect.modifier)
        for effect in _filter_applicable_effects(ship_effects, sheet, request)
    ]
    injury_modifiers = _build_injury_modifiers(sheet, edges) if is_character_trait else []
    check = _apply_offsets(
        check,
        [
            *ship_modifiers,
            *request.modifiers,
            *injury_modifiers,
            *build_edge_modifiers(ticked=True),
        ],
    )
    for adjustment in adjustments:
        check = apply_adjustment(check, adjustment)
    return check


def build_tray_request(
    sheet: Sheet, check: Check, source: ModifierSource = "player"
) -> TraitRollRequest:
    """Convert a dice tray `check` to a request with its die, and the trait named in its label."""
    trait, die, modifiers = sheet.find_trait_in_label(check.label), check.die, check.modifiers
    # Treat s4-2 as the unskilled die, whose -2 cannot be offset, unless the sheet's die is d4.
    if die == Die(UNSKILLED.sides) != sheet.get_die(trait) and check.bonus == UNSKILLED.bonus:
        die, modifiers = UNSKILLED, ()
    sourced_modifiers = tuple(replace(modifier, source=source) for modifier in modifiers)
    return TraitRollRequest(
        trait, sourced_modifiers, die, check.label, wild=check.wild, target=check.target
    )


def tick_edge(check: Check, edge: Modifier) -> Check:
    return apply_adjustment(check, Adjustment(edge))
