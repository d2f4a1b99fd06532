"""Editing and merging contacts, and recording favours."""

from collections.abc import Mapping
from typing import Any

from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.journal.changes import describe_change
from campaigns.journal.contact_sync import add_alias, find_aliases
from campaigns.models import Contact, EventDetail, Favour, Note, Topic
from rules.errors import ActionRejectedError


def get_contact(action: Action, contact_id: int) -> Contact:
    contact: Contact | None = Contact.objects.filter(crew=action.crew, pk=contact_id).first()
    if contact is None:
        raise ActionRejectedError(
            "That contact is gone: merged with another, or undone.", code="contact_not_found"
        )
    return contact


def _rename_in_open_jobs_and_loans(action: Action, contact: Contact) -> None:
    """Replace aliases with `contact.name`. Closed jobs and loans keep the original name."""
    alias_names = set(contact.aliases.values_list("name", flat=True))
    for job in action.state.jobs:
        action.update_row(
            job,
            **{
                field_name: contact.name
                for field_name in ("client", "buyer")
                if getattr(job, field_name) in alias_names
            },
        )
    for loan in action.state.loans:
        if loan.name in alias_names:
            action.update_row(loan, name=contact.name)


def edit_contact(access: CrewAccess, *, contact_id: int, values: Mapping[str, Any]) -> None:
    with begin_action(access) as action:
        action.require_gm("edit a contact")
        action.state.require_no_procedure()
        contact = get_contact(action, contact_id)
        for alias in find_aliases(action.crew.pk, values.get("name", contact.name)):
            if alias.contact_id != contact.pk:
                raise ActionRejectedError(
                    f"That is a name of {alias.contact}. If they are one, merge them.",
                    code="contact_name_taken",
                )
        if lines := describe_change(contact, action.update_row(contact, **values)):
            add_alias(action, contact.pk, contact.name)
            _rename_in_open_jobs_and_loans(action, contact)
            action.log_event(
                Topic.CONTACT,
                f"The contact {contact} is edited.",
                EventDetail(lines=tuple(lines.values())),
            )


def merge_contacts(access: CrewAccess, *, contact_id: int, into: int) -> None:
    with begin_action(access) as action:
        action.require_gm("merge contacts")
        action.state.require_no_procedure()
        duplicate, target = get_contact(action, contact_id), get_contact(action, into)
        if duplicate == target:
            raise ActionRejectedError(
                "Choose another contact to merge with.", code="merge_target_invalid"
            )
        for row in (
            *duplicate.aliases.all(),
            *duplicate.favours.all(),
            *Note.objects.filter(contact=duplicate),
        ):
            action.update_row(row, contact=target)
        action.update_row(duplicate, void=True)
        _rename_in_open_jobs_and_loans(action, target)
        action.log_event(Topic.CONTACT, f"{duplicate} and {target} are one and the same.")


def record_favour(access: CrewAccess, *, contact_id: int, crew_owes: bool, what: str) -> None:
    with begin_action(access) as action:
        favour = Favour(
            crew=action.crew,
            contact=get_contact(action, contact_id),
            crew_owes=crew_owes,
            what=what,
        )
        action.save_row(favour)
        action.log_event(Topic.CONTACT, f"A favour. {favour}")


def settle_favour(access: CrewAccess, *, favour_id: int) -> None:
    with begin_action(access) as action:
        favours = Favour.objects.filter(crew=action.crew, settled=False).select_related("contact")
        favour = favours.filter(pk=favour_id).first()
        if favour is None:
            raise ActionRejectedError("That favour is settled already.", code="favour_settled")
        action.update_row(favour, settled=True)
        action.log_event(Topic.CONTACT, f"A favour is settled. {favour}")
