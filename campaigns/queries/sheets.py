"""Describes character sheets, and merges new traits and Edges into them."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Any

from campaigns.journal.action import validate_row
from campaigns.journal.changes import describe_change
from campaigns.models import Campaign, Character, RowChange
from rules.characters import SKILLS, get_trait_key
from rules.dice import LADDER, Die
from rules.edges import MONTHLY_TEST, PRESETS, Effect, fold_name
from rules.effect_descriptions import describe_effect
from rules.stat_block import StatBlock


@dataclass(frozen=True)
class EdgeSummary:
    """An Edge or Hindrance. `description` is empty if the app implements no effect for it."""

    name: str
    description: str
    # The `Character` field that stores it.
    column: str


def get_presets(campaign: Campaign) -> dict[str, Effect]:
    """Return the preset Edges that have an effect in `campaign`'s economy, by name."""
    unused_targets = {"cash": (MONTHLY_TEST,), "business": ("networking",)}.get(campaign.economy)
    return {name: effect for name, effect in sorted(PRESETS.items()) if effect.on != unused_targets}


def list_edges(character: Character, campaign: Campaign) -> list[EdgeSummary]:
    if not (character.edges or character.own_edges):
        return []
    presets, sheet, custom_edges = get_presets(campaign), character.sheet, character.custom_edges
    replacements = {edge.replaces: edge.name for edge in sheet.edges}
    replacements |= {edge.name: "the table's own" for edge in custom_edges}

    def describe_preset(name: str) -> str:
        if name in replacements:
            return f"replaced by {replacements[name]}"
        return describe_effect(presets[name]) if name in presets else ""

    visible_names = (name for name in character.edges if name in presets or name not in PRESETS)
    return [
        *(EdgeSummary(name, describe_preset(name), "edges") for name in visible_names),
        *(
            EdgeSummary(edge.name, describe_effect(edge.effect, sheet.get_trait_name), "own_edges")
            for edge in custom_edges
        ),
    ]


def list_effect_targets(character: Character, campaign: Campaign) -> list[str]:
    """Return the names that `CustomEdge.on` may contain."""
    return [*campaign.skills.values(), *sorted(character.sheet.names.values()), "Support"]


def clamp_to_ladder(die: Die) -> Die:
    """Return `die` reduced to LADDER, the values that a skill column can store."""
    if die in LADDER:
        return die
    return min(die, LADDER[-1]) if die > LADDER[-1] else Die(die.sides)


def merge_dice(character: Character, dice: Iterable[tuple[str, Die]]) -> dict[str, Any]:
    """Return the field values that set `dice` on `character`, without modifying it."""
    values: dict[str, Any] = {}
    traits = {get_trait_key(name): [name, die] for name, die in character.traits}
    for name, die in dice:
        if (key := get_trait_key(name)) in SKILLS:
            values[key] = str(clamp_to_ladder(die))
        else:
            traits[key] = [traits[key][0] if key in traits else name, str(die)]
    return values | {"traits": list(traits.values())}


def merge_edges(character: Character, names: Iterable[str]) -> dict[str, Any]:
    """Return the field values that add `names` to `character`'s Edges, without duplicates."""
    custom_names = [edge.name for edge in character.custom_edges if edge.name not in PRESETS]
    existing_names = {fold_name(name) for name in (*character.edges, *custom_names)}
    return {
        "edges": [
            *character.edges,
            *(name for name in names if fold_name(name) not in existing_names),
        ]
    }


def merge_stat_block(character: Character, block: StatBlock) -> dict[str, Any]:
    return merge_dice(character, block.traits.values()) | merge_edges(character, block.edges)


@dataclass(frozen=True)
class PastePreview:
    block: StatBlock
    active_edges: list[EdgeSummary]
    inactive_edges: list[str]
    changes: list[str]
    warnings: list[str]


def build_paste_preview(character: Character, campaign: Campaign, block: StatBlock) -> PastePreview:
    """Preview merging `block` into `character`. Raise the same rejections as saving would."""
    values, updated = merge_stat_block(character, block), copy(character)
    changed_fields = {
        name: (getattr(character, name), value)
        for name, value in values.items()
        if getattr(character, name) != value
    }
    vars(updated).update(values)
    validate_row(updated, set(changed_fields))
    pasted_names = {fold_name(name) for name in block.edges}
    active_edges = [
        edge
        for edge in list_edges(updated, campaign)
        if edge.description and fold_name(edge.name) in pasted_names
    ]
    inactive_names = pasted_names - {fold_name(edge.name) for edge in active_edges}
    clamp_warnings = [
        f"{name} {die} is kept as {clamp_to_ladder(die)}. An Edge's bonus is added on each roll."
        for key, (name, die) in block.traits.items()
        if key in SKILLS and die not in LADDER
    ]
    return PastePreview(
        block,
        active_edges,
        [name for name in block.edges if fold_name(name) in inactive_names],
        list(
            describe_change(updated, RowChange("character", character.pk, changed_fields)).values()
        ),
        [*block.warnings, *clamp_warnings],
    )
