"""Incremental sheet edits. Each applies to the current row, so concurrent edits are preserved."""

import msgspec

from campaigns.actions.characters import get_editable_character, update_sheet
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import begin_action
from campaigns.models import Topic
from campaigns.models.characters import CustomEdge
from campaigns.queries import sheets
from rules import edge_names, stat_block
from rules.characters import SKILLS, get_trait_key
from rules.dice import LADDER, Die
from rules.edges import fold_name
from rules.errors import ActionRejectedError
from rules.formatting import format_count


def apply_stat_block(access: CrewAccess, *, character_id: int, text: str) -> stat_block.StatBlock:
    block = stat_block.parse_stat_block(text)
    with begin_action(access) as action:
        character = get_editable_character(action, character_id)
        update_sheet(
            action, character, sheets.merge_stat_block(character, block), "filled from a stat block"
        )
    return block


def set_trait(access: CrewAccess, *, character_id: int, name: str, die: Die) -> None:
    with begin_action(access) as action:
        character = get_editable_character(action, character_id)
        if get_trait_key(name) in SKILLS and die not in LADDER:
            raise ActionRejectedError(
                f"{SKILLS[get_trait_key(name)]} takes one of {', '.join(map(str, LADDER))}. "
                "Add any other bonus as an effect.",
                code="skill_die_invalid",
            )
        update_sheet(action, character, sheets.merge_dice(character, [(name, die)]))


def add_edge(access: CrewAccess, *, character_id: int, name: str) -> None:
    with begin_action(access) as action:
        character = get_editable_character(action, character_id)
        update_sheet(
            action, character, sheets.merge_edges(character, [edge_names.find_preset(name) or name])
        )


def add_effect(access: CrewAccess, *, character_id: int, effect: CustomEdge) -> None:
    """Add `effect`, replacing any custom or listed Edge with the same name."""
    with begin_action(access) as action:
        character, key = get_editable_character(action, character_id), fold_name(effect.name)
        effects_by_name = {
            fold_name(custom_edge["name"]): custom_edge for custom_edge in character.own_edges
        }
        effects_by_name[key] = msgspec.json.decode(msgspec.json.encode(effect))
        edges = [name for name in character.edges if fold_name(name) != key]
        update_sheet(
            action, character, {"own_edges": list(effects_by_name.values()), "edges": edges}
        )


def remove_sheet_entry(access: CrewAccess, *, character_id: int, part: str, name: str) -> None:
    """Remove `name` from the list field `part`: "traits", "edges" or "own_edges"."""
    with begin_action(access) as action:
        character = get_editable_character(action, character_id)
        filtered_lists = {
            "traits": [entry for entry in character.traits if entry[0] != name],
            "edges": [entry for entry in character.edges if entry != name],
            "own_edges": [entry for entry in character.own_edges if entry["name"] != name],
        }
        update_sheet(action, character, {part: filtered_lists[part]})


def set_condition(
    access: CrewAccess, *, character_id: int, wounds: int | None = None, fatigue: int | None = None
) -> None:
    """Set absolute levels, not increments, so that duplicate requests are idempotent."""
    with begin_action(access) as action:
        character = get_editable_character(action, character_id)
        if wounds is not None and action.update_row(character, wounds=wounds):
            condition_text = format_count(wounds, "Wound") if wounds else "no Wounds"
            action.log_event(Topic.SHEET, f"{character} has {condition_text}.", character=character)
        if fatigue is not None and action.update_row(character, fatigue=fatigue):
            condition_text = (
                f"{format_count(fatigue, 'level')} of Fatigue" if fatigue else "no Fatigue"
            )
            action.log_event(Topic.SHEET, f"{character} has {condition_text}.", character=character)
