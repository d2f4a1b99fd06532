"""The only way to change game state: lock the campaign, save rows, log events and notify."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from django.core.exceptions import ValidationError
from django.utils import timezone

from campaigns.journal import invariants, nights, notifications, size, totals
from campaigns.journal.access import CrewAccess
from campaigns.journal.state import CrewState
from campaigns.journal.transactions import open_write_transaction
from campaigns.models import (
    Campaign,
    Character,
    Event,
    EventDetail,
    JournaledModel,
    LedgerEntry,
    Membership,
    PurseEntry,
    RowChange,
    Topic,
)
from campaigns.models.ledger import AbstractEntry
from rules.errors import ActionRejectedError
from rules.money import describe_debt_change, require_purse


def validate_row(row: JournaledModel, field_names: set[str]) -> None:
    """Validate `field_names` and run `row.clean`, raising `ActionRejectedError` on failure."""
    excluded_fields = [
        field.name
        for field in row._meta.concrete_fields
        if field.is_relation or field.name not in field_names
    ]
    try:
        row.clean_fields(exclude=excluded_fields)
        row.clean()
    except ValidationError as error:
        field_name, messages = next(
            iter(getattr(error, "message_dict", {"": error.messages}).items())
        )
        raise ActionRejectedError(
            f"{get_field_label(row, field_name)}: {messages[0]}" if field_name else messages[0],
            code=get_error_code(error),
        ) from error


def get_error_code(error: ValidationError) -> str:
    """Return the code of the first message in `error`."""
    errors = next(iter(error.update_error_dict({}).values()))
    return errors[0].code or "invalid"


def get_field_label(row: JournaledModel, field_name: str) -> str:
    label = str(getattr(row._meta.get_field(field_name), "verbose_name", field_name))
    return label[:1].upper() + label[1:]


class Action:
    """The unit of work for one user operation, created by `begin_action`.

    Row changes and cash entries are attached to the next event that is logged.
    """

    def __init__(self, access: CrewAccess) -> None:
        self.access = access
        self.state = CrewState.load(access.crew_id)
        self.crew = self.state.crew
        self.campaign = self.state.campaign
        # The revision of its first event. An action that continues an earlier one reuses that id.
        self.id = self.campaign.revision + 1
        self.events: list[Event] = []
        self._pending_changes: list[RowChange] = []
        self._saved_rows: list[tuple[JournaledModel, RowChange]] = []
        self._ledger_entries: list[LedgerEntry] = []
        self._purse_entries: list[PurseEntry] = []
        self._purse_balances: dict[int, int] = {}
        self._logged_die, self._logged_cash = self.crew.die, self.crew.cash

    def require_gm(self, operation: str) -> None:
        """Reject a member who is not a GM. `operation` completes "Only the GM can ..."."""
        if self.access.as_player and self.access.member.is_gm:
            raise ActionRejectedError(
                f"You are viewing as a player. Go back to the GM's view to {operation}.",
                code="viewing_as_player",
            )
        if not self.access.is_gm:
            raise ActionRejectedError(f"Only the GM can {operation}.", code="gm_required")

    def require_money_permission(self) -> None:
        if not self.access.can_decide_money(self.state):
            raise ActionRejectedError(
                "In this campaign only the GM makes money decisions.", code="gm_required_for_money"
            )

    def get_member(self, member_id: int) -> Membership:
        member = self.campaign.members.select_related("user", "crew").filter(pk=member_id).first()
        if member is None:
            raise ActionRejectedError(
                "That person is no longer in this campaign.", code="member_not_found"
            )
        return member

    def save_row(self, row: JournaledModel) -> RowChange | None:
        """Validate and save `row`. Return the recorded change, or None if nothing changed."""
        current_values = row.get_journaled_values()
        if row.pk is None:
            validate_row(row, set(current_values))
            row.save()
            changed_fields = {"void": (True, False)}
        else:
            changed_fields = {
                name: (row.loaded_values[name], value)
                for name, value in current_values.items()
                if row.loaded_values[name] != value
            }
            if not changed_fields:
                return None
            validate_row(row, set(changed_fields))
            row.save(update_fields=list(changed_fields))
        row.loaded_values = current_values
        model = row._meta.concrete_model or type(row)
        change = RowChange(model.__name__.lower(), row.pk, changed_fields)
        self._pending_changes.append(change)
        self._saved_rows.append((row, change))
        self.state.invalidate_cache(row)
        return change

    def update_row(self, row: JournaledModel, **values: object) -> RowChange | None:
        for name, value in values.items():
            setattr(row, name, value)
        return self.save_row(row)

    def log_event(
        self,
        topic: Topic,
        text: str,
        detail: EventDetail = EventDetail(),  # noqa: B008 - frozen
        *,
        character: Character | None = None,
        undoable: bool = True,
        secret: bool = False,
        campaign_wide: bool = False,
    ) -> Event:
        """Queue an event at the next revision, and attach pending changes and entries to it."""
        self.campaign.revision += 1
        # All events of an action share one undo stack and one visibility, so start a new id.
        previous_event = self.events[-1] if self.events else None
        if previous_event and (campaign_wide, secret) != (
            previous_event.crew_id is None,
            previous_event.secret,
        ):
            self.id = self.campaign.revision
        if not secret:
            self.campaign.public_revision = self.campaign.revision
        lines = (*detail.lines, *describe_debt_change(self._logged_cash, self.crew.cash))
        detail, self._logged_cash = msgspec.structs.replace(detail, lines=lines), self.crew.cash
        event = Event(
            campaign=self.campaign,
            crew=None if campaign_wide else self.crew,
            revision=self.campaign.revision,
            action=self.id,
            topic=topic,
            secret=secret,
            # Undo skips secret events.
            undoable=undoable and not secret,
            words=normalize_search_text(text, self.access.name, *detail.searchable_texts),
            month=0 if campaign_wide else self.crew.month,
            day=0 if campaign_wide or not self.campaign.uses_cash else self.crew.day,
            actor=self.access.name,
            member_id=self.access.member.pk,
            character=character,
            text=text,
            detail=msgspec.to_builtins(detail),
        )
        if self.crew.die != self._logged_die:
            event.die_before, event.die_after = self._logged_die, self.crew.die
            self._logged_die = self.crew.die
        self.events.append(event)
        self._attach_changes()
        for entry in (*self._ledger_entries, *self._purse_entries):
            entry.revision = entry.revision or event.revision
        return event

    def _build_entry_values(
        self, kind: str, amount: int, reason: str, date_source: AbstractEntry | None
    ) -> dict[str, object]:
        return {
            "crew": self.crew,
            "month": (date_source or self.crew).month,
            "day": (date_source or self.crew).day,
            "kind": kind,
            "amount": amount,
            "words": normalize_search_text(reason, self.access.name),
            "who": self.access.name,
            "why": reason,
        }

    def book_cash(
        self, kind: str, amount: int, reason: str, date_source: AbstractEntry | None = None
    ) -> None:
        """Add `amount` to the ship's cash, dated as `date_source` if given, otherwise today."""
        self.crew.cash += amount
        self._ledger_entries.append(
            LedgerEntry(
                balance=self.crew.cash,
                **self._build_entry_values(kind, amount, reason, date_source),
            )
        )

    def book_purse(
        self,
        character: Character,
        kind: str,
        amount: int,
        reason: str,
        date_source: AbstractEntry | None = None,
    ) -> None:
        """Add `amount` to `character`'s purse. Reject an overdraft."""
        previous_balance = self._purse_balances.get(character.pk, character.purse)
        require_purse(str(character), previous_balance, -amount)
        self._purse_balances[character.pk] = balance = previous_balance + amount
        entry_values = self._build_entry_values(kind, amount, reason, date_source)
        self._purse_entries.append(PurseEntry(character=character, balance=balance, **entry_values))

    def log_announcement(self, text: str) -> Event:
        """Log a campaign-wide event, such as a membership change, that cannot be undone."""
        return self.log_event(Topic.TABLE, text, undoable=False, campaign_wide=True)

    def _attach_changes(self) -> None:
        self.events[-1].changes += msgspec.to_builtins(self._pending_changes)
        self._pending_changes = []

    def validate_saved_rows(self) -> None:
        for row, change in self._saved_rows:
            invariants.check_invariants(row, change.fields, self.state)

    def flush_writes(self) -> None:
        """Check invariants, write the queued entries and events, and publish the change."""
        self.validate_saved_rows()
        if self._pending_changes:
            self._attach_changes()
        if self._ledger_entries:
            LedgerEntry.objects.bulk_create(self._ledger_entries)
            totals.add_entries(self._ledger_entries)
            self.crew.save(update_fields=["cash"])
        PurseEntry.objects.bulk_create(self._purse_entries)
        for character_id, purse in self._purse_balances.items():
            Character._base_manager.filter(pk=character_id).update(purse=purse)
        if self.events:
            Event.objects.bulk_create(self.events)
            created_rows = [row for row, change in self._saved_rows if "void" in change.fields]
            self.campaign.stored_bytes += size.estimate_export_size(
                [*created_rows, *self._ledger_entries, *self._purse_entries, *self.events]
            )
            self.campaign.stored_bytes += size.estimate_export_size(
                nights.update_nights(self.events)
            )
            self.campaign.save(update_fields=["revision", "public_revision", "stored_bytes"])
            notifications.publish_change(self.campaign.pk)


def normalize_search_text(*texts: str) -> str:
    """Join `texts` in NFKC and case-folded, so that both databases match them alike."""
    return unicodedata.normalize("NFKC", " ".join(texts)).casefold()


@contextmanager
def begin_action(
    access: CrewAccess, *, allow_archived: bool = False, allow_retired: bool = False
) -> Iterator[Action]:
    """Lock the campaign, check `access`, and yield an `Action` that commits on exit.

    `allow_archived` marks maintenance: it implies `allow_retired` and raises the size limit.
    """
    campaign_id = access.member.campaign_id
    with open_write_transaction():
        # This UPDATE is the campaign's lock on both databases.
        if not Campaign.objects.filter(pk=campaign_id).update(changed_at=timezone.now()):
            raise ActionRejectedError("This campaign has been deleted.", code="campaign_deleted")
        action = Action(access)
        if action.campaign.archived and not allow_archived:
            raise ActionRejectedError(
                "This campaign is archived. A GM can reopen it under Settings.",
                code="campaign_archived",
            )
        if action.crew.retired and not (allow_retired or allow_archived):
            raise ActionRejectedError(
                f"{action.crew} is retired. A GM can bring it back.", code="crew_retired"
            )
        if not access.can_act(action.state):
            raise ActionRejectedError(
                "You can watch this crew, but only its members act for it.",
                code="crew_member_required",
            )
        size.require_capacity(action.campaign, is_maintenance=allow_archived)
        yield action
        action.flush_writes()
