"""Undo appends an event that reverses an action's row changes. Redo reverses an undo."""

from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import (
    Event,
    EventDetail,
    LedgerEntry,
    Procedure,
    PurseEntry,
    RowChange,
    Topic,
    World,
)
from campaigns.models.characters import MAX_BENNIES
from campaigns.queries import history
from rules.errors import ActionRejectedError

WORLD_FIELDS = ("world_id", "origin_id", "destination_id", "bound_for_id", "waits_at_id")


def _load_row(action: Action, change: RowChange) -> Any:
    cached_row = {"crew": action.crew, "campaign": action.campaign}.get(change.model)
    return cached_row or apps.get_model("campaigns", change.model).load_with_relations(change.id)


def _restore_fields(action: Action, change: RowChange, *, is_redo: bool) -> None:
    row = _load_row(action, change)
    if unknown_fields := change.fields.keys() - row.get_journaled_values().keys():
        raise LookupError(
            f"Event.changes names unknown field {change.model}.{min(unknown_fields)}; "
            "a data migration must update the stored changes"
        )
    values = {name: old_value for name, (old_value, _) in change.fields.items()}
    for field in row._meta.concrete_fields:
        # Assigning only the id would leave validation to fetch the related row lazily.
        if field.is_relation and (related_id := values.get(field.attname)):
            values[field.name] = field.related_model._base_manager.get(pk=related_id)
    if "bennies" in values:
        # Apply the difference, because free rolls may have spent Bennies since.
        old_value, new_value = change.fields["bennies"]
        bennies = row.bennies + old_value - new_value
        if is_redo and bennies < 0:
            raise ActionRejectedError(
                f"Nothing was redone, because {row} has since spent a Benny that it needs.",
                code="redo_benny_spent",
            )
        values["bennies"] = max(0, min(MAX_BENNIES, bennies))
    action.update_row(row, **values)


def _restore_worlds(action: Action, changes: list[RowChange]) -> None:
    """Unvoid the worlds that rows will reference once `changes` are reversed."""
    world_ids = set()
    for change in changes:
        if change.model in ("crew", "job"):
            row = _load_row(action, change)
            for name in WORLD_FIELDS:
                world_ids.add(change.fields.get(name, [getattr(row, name, None)])[0])
    for world in World._base_manager.filter(pk__in=filter(None, world_ids), void=True):
        action.update_row(world, void=False)
        action.log_announcement(f"{world} is among the worlds again.")


def _reverse_changes(action: Action, events: list[Event], *, is_redo: bool = False) -> None:
    changes = [change for event in events for change in event.parsed_changes]
    _restore_worlds(action, changes)
    for change in reversed(changes):
        _restore_fields(action, change, is_redo=is_redo)


def _get_action_events(action: Action, action_id: int) -> QuerySet[Event]:
    return Event.objects.filter(campaign=action.campaign, action=action_id).order_by("revision")


def _rebook_entries(action: Action, events: list[Event], verb: str, sign: int) -> None:
    """Copy the ledger and purse entries of `events`, with amounts multiplied by `sign`.

    The copies keep the original dates, so that they cancel out in monthly totals.
    """
    entry_filter = {"crew": action.crew, "revision__in": [event.revision for event in events]}
    order = "pk" if sign > 0 else "-pk"
    for entry in LedgerEntry.objects.filter(**entry_filter).order_by(order):
        action.book_cash(entry.kind, sign * entry.amount, f"{verb}: {entry.why}", date_source=entry)
    for purse_entry in (
        PurseEntry.objects.filter(**entry_filter).select_related("character").order_by(order)
    ):
        action.book_purse(
            purse_entry.character,
            purse_entry.kind,
            sign * purse_entry.amount,
            f"{verb}: {purse_entry.why}",
            purse_entry,
        )


def _log_reversal(action: Action, topic: Topic, verb: str, events: list[Event]) -> Event:
    latest_text, *earlier_texts = (event.text for event in reversed(events))
    undone_action_id = events[0].action if topic == Topic.UNDO else None
    return action.log_event(
        topic,
        f"{verb}: {latest_text}",
        EventDetail(lines=tuple(earlier_texts), undoes=undone_action_id),
        undoable=False,
        campaign_wide=events[0].crew_id is None,
    )


def _set_undone_by(action: Action, action_id: int, undone_by: int | None) -> None:
    _get_action_events(action, action_id).update(undone_by=undone_by)
    if Procedure.objects.filter(crew=action.crew, action=action_id).update(undone_by=undone_by):
        action.crew.question_number += 1
        action.crew.save(update_fields=["question_number"])


def _reverse_action(action: Action, action_id: int, verb: str) -> None:
    events = list(_get_action_events(action, action_id))
    _reverse_changes(action, events)
    _rebook_entries(action, events, verb, -1)
    _set_undone_by(action, action_id, _log_reversal(action, Topic.UNDO, verb, events).revision)


def undo_action(
    access: CrewAccess, *, revision: int | None = None, campaign_wide: bool = False
) -> None:
    """Undo the latest action. Reject if `revision` is given and is not its latest event."""
    with begin_action(access) as action:
        action.require_gm("undo")
        latest_event = history.get_next_undo(
            action.campaign.pk, None if campaign_wide else action.crew.pk
        )
        if latest_event is None:
            raise ActionRejectedError("There is nothing left to undo.", code="nothing_to_undo")
        if revision not in (None, latest_event.revision):
            raise ActionRejectedError(
                f"Nothing was undone, because the latest action is now: {latest_event.text}",
                code="undo_target_changed",
            )
        _reverse_action(action, latest_event.action, "Undone")


def cancel_procedure(access: CrewAccess, *, question_number: int) -> None:
    """Undo the open procedure. Actions allowed during a procedure never depend on it."""
    with begin_action(access) as action:
        action.require_gm("cancel a roll")
        if action.state.procedure is None or question_number != action.crew.question_number:
            raise ActionRejectedError(
                "That roll has moved on, so nothing was cancelled. See the log.",
                code="question_changed",
            )
        _reverse_action(action, action.state.procedure.action, "Cancelled")


def _require_no_conflict(action: Action, undo_event: Event, action_id: int) -> None:
    """Reject a redo whose inputs were changed by an event outside its undo stack."""
    later_events = Event.objects.filter(campaign=action.campaign, revision__gt=undo_event.revision)
    row_keys = {(change.model, change.id) for change in undo_event.parsed_changes}
    # Only these topics can edit or discard a prepared job.
    candidates = [
        *later_events.filter(
            crew=action.crew, topic__in=[Topic.WORK, Topic.CORRECTION], secret=True
        )
    ]
    if Procedure.objects.filter(crew=action.crew, action=action_id).exists():
        # A restored procedure would use the campaign settings that it started with.
        row_keys.add(("campaign", action.campaign.pk))
        candidates += later_events.filter(crew=None)
    for event in candidates:
        if any((change.model, change.id) in row_keys for change in event.parsed_changes):
            raise ActionRejectedError(
                f"Nothing was redone, because it relies on what changed since: {event}",
                code="redo_dependency_changed",
            )


def redo_action(
    access: CrewAccess, *, revision: int | None = None, campaign_wide: bool = False
) -> None:
    """Reverse the latest undo, without rerolling. `revision`, if given, must be that undo."""
    with begin_action(access) as action:
        action.require_gm("redo")
        undo_event = history.get_next_redo(
            action.campaign.pk, None if campaign_wide else action.crew.pk
        )
        if undo_event is None or revision not in (None, undo_event.revision):
            raise ActionRejectedError(
                "Nothing was redone, because something else has happened since.",
                code="redo_superseded",
            )
        action_id = undo_event.parsed_detail.undoes
        assert action_id, "get_next_redo must return an event with detail.undoes"
        events = list(_get_action_events(action, action_id))
        _require_no_conflict(action, undo_event, action_id)
        _reverse_changes(action, [undo_event], is_redo=True)
        _rebook_entries(action, events, "Redone", 1)
        redo_event = _log_reversal(action, Topic.REDO, "Redone", events)
        Event.objects.filter(pk=undo_event.pk).update(undone_by=redo_event.revision)
        _set_undone_by(action, action_id, None)
