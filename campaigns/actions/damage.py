"""Recording and repairing ship damage, and dumping bobble-heads."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import Damage, Topic
from rules import business
from rules.damage import DAMAGE_GRADES
from rules.errors import ActionRejectedError


def record_damage(
    access: CrewAccess, *, grade: str, name: str = "", skills: Sequence[str] = (), penalty: int = 0
) -> None:
    with begin_action(access) as action:
        action.require_gm("record damage")
        action.state.require_no_procedure()
        business.require_ship(business.STEPS[action.crew.die])
        used_names = {damage.name for damage in action.state.damage}
        default_names = (f"{DAMAGE_GRADES[grade]} hit {number}" for number in count(1))
        name = name or next(candidate for candidate in default_names if candidate not in used_names)
        damage = Damage(crew=action.crew, name=name, grade=grade, skills=[*skills], penalty=penalty)
        action.save_row(damage)
        action.log_event(Topic.CREW, f"{action.state.ship} takes damage: {damage.description}.")


def repair_all(action: Action, damage_rows: Iterable[Damage]) -> list[str]:
    """Mark `damage_rows` as repaired, and return a log line for each."""
    lines = []
    for damage in damage_rows:
        action.update_row(damage, mended=True)
        lines.append(f"Mended: {damage.description}")
    return lines


def repair_selected(action: Action, damage_ids: Collection[int]) -> list[str]:
    action.require_gm("say what is mended")
    action.state.require_no_procedure()
    selected_damage = [damage for damage in action.state.damage if damage.pk in damage_ids]
    if len(selected_damage) < len({*damage_ids}):
        raise ActionRejectedError("That damage has been mended already.", code="damage_not_found")
    return repair_all(action, selected_damage)


def repair_for_free(access: CrewAccess, *, damage_id: int) -> None:
    with begin_action(access) as action:
        action.log_event(Topic.CREW, f"{repair_selected(action, [damage_id])[0]}.")


def dump_bobble_heads(access: CrewAccess) -> None:
    with begin_action(access) as action:
        action.state.require_no_procedure()
        if not action.update_row(action.state.ship, bobble_heads=False):
            raise ActionRejectedError("There are no bobble-heads aboard.", code="no_bobble_heads")
        action.log_event(Topic.CREW, "The bobble-heads go out of the airlock, still nodding.")
