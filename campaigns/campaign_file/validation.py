"""Validates a campaign file's referential integrity, event order and balances."""

from collections import Counter
from typing import Any

import msgspec

from campaigns import models as app
from campaigns.campaign_file import schema
from campaigns.campaign_file.id_map import IdMap
from campaigns.campaign_file.reader import CampaignFile
from rules.errors import ActionRejectedError


def build_consistency_error(reason: object, *, code: str) -> ActionRejectedError:
    return ActionRejectedError(f"The file does not add up: {reason}", code=code)


class FileValidator:
    """Validates rows in file order, retaining only the state needed to check later rows.

    `location` parameters are JSON paths for error messages, such as `events[3]`.
    """

    def __init__(self, file: CampaignFile) -> None:
        self.file = file
        self.checked_count = 0
        # Maps each model's row ids to the owning crew's id, or to 0 for campaign-wide rows.
        self.crew_ids_by_row: dict[schema.Model, IdMap] = {app.Campaign: IdMap(1)}
        self.crew_ids_by_row[app.Campaign][1] = 0
        self.event_crew_ids: list[int | None] = []
        self.cash_by_crew: Counter[int] = Counter()
        self.purse_by_character: Counter[int] = Counter()

    def check_reference(
        self, location: str, model: schema.Model, pk: int | None, crew_id: int | None
    ) -> None:
        if pk is not None and pk not in self.crew_ids_by_row[model]:
            raise build_consistency_error(
                f"{location} refers to {model.__name__} {pk}, which is not in it.",
                code="file_reference_missing",
            )
        if pk is not None and self.crew_ids_by_row[model][pk] not in (0, crew_id):
            raise build_consistency_error(
                f"{location} refers to another crew's {model.__name__}.",
                code="file_reference_cross_crew",
            )

    def check_change(self, location: str, change: app.RowChange, crew_id: int | None) -> None:
        model = schema.JOURNALED_MODELS.get(change.model)
        if model is None:
            raise build_consistency_error(
                f"{location} changes “{change.model[:40]}”, which no undo may touch.",
                code="file_change_forbidden",
            )
        self.check_reference(location, model, change.id, crew_id)
        if self.crew_ids_by_row[model][change.id] != (crew_id or 0):
            raise build_consistency_error(
                f"{location} changes the campaign from one crew's history.",
                code="file_change_cross_crew",
            )
        for name, pair in change.fields.items():
            if name not in schema.COLUMNS[model] or name in (
                "id",
                "crew_id",
                *model.unjournaled_fields,
            ):
                raise build_consistency_error(
                    f"{location} changes “{name[:40]}”, which no undo may touch.",
                    code="file_change_forbidden",
                )
            for value in pair:
                try:
                    msgspec.convert(value, schema.COLUMNS[model][name])
                except msgspec.ValidationError as error:
                    raise build_consistency_error(
                        f"{location} changes {name}: {str(error)[:200]}", code="file_value_invalid"
                    ) from error
                if target_model := schema.REFERENCES[model].get(name):
                    self.check_reference(location, target_model, value, crew_id)

    def check_revision(self, location: str, revision: int | None) -> None:
        if revision is not None and not 1 <= revision <= self.file.count_rows("events"):
            raise build_consistency_error(
                f"{location} refers to event {revision}, which is not in it.",
                code="file_reference_missing",
            )

    def get_event_crew(self, location: str, revision: int) -> int | None:
        self.check_revision(location, revision)
        return self.event_crew_ids[revision - 1]

    def check_event(self, location: str, event: Any) -> None:
        self.event_crew_ids.append(event.crew_id)
        if event.revision != len(self.event_crew_ids):
            raise build_consistency_error(
                f"event {len(self.event_crew_ids)} is missing or out of order.",
                code="file_event_order",
            )
        for action_id in (event.action, event.detail.undoes or event.action):
            if (
                action_id > event.revision
                or self.get_event_crew(location, action_id) != event.crew_id
            ):
                raise build_consistency_error(
                    f"{location} belongs to no action of its crew.", code="file_row_orphaned"
                )
        self.check_revision(location, event.undone_by)
        self.check_revision(location, event.corrects)
        for change in event.changes:
            self.check_change(location, change, event.crew_id)

    def check_entry(
        self, location: str, entry: Any, balances: Counter[int], account_id: int
    ) -> None:
        balances[account_id] += entry.amount
        if entry.balance != balances[account_id]:
            raise build_consistency_error(
                f"the balance of {location} is not the sum of the entries so far.",
                code="file_balance_mismatch",
            )
        if self.get_event_crew(location, entry.revision) != entry.crew_id:
            raise build_consistency_error(
                f"{location} belongs to no event of its crew.", code="file_row_orphaned"
            )

    def check_section(self, section: str) -> None:
        model = schema.SECTIONS[section]
        crew_ids = self.crew_ids_by_row[model] = IdMap(self.file.count_rows(section))
        for index, row in enumerate(self.file.iterate_rows(section)):
            location, crew_id = f"{section}[{index}]", getattr(row, "crew_id", None)
            self.file.report_progress(done=self.checked_count, total=self.file.row_count)
            self.checked_count += 1
            for column, target_model in schema.REFERENCES[model].items():
                self.check_reference(location, target_model, getattr(row, column), crew_id)
            if model is app.Event:
                self.check_event(location, row)
            elif model is app.LedgerEntry:
                self.check_entry(location, row, self.cash_by_crew, row.crew_id)
            elif model is app.PurseEntry:
                self.check_entry(location, row, self.purse_by_character, row.character_id)
            elif model not in schema.MODELS_WITHOUT_ID:
                if row.id in crew_ids:
                    raise build_consistency_error(
                        f"two {section} share an id.", code="file_duplicate_id"
                    )
                crew_ids[row.id] = row.id if model is app.Crew else crew_id or 0

    def check_nights(self) -> None:
        previous_night_by_crew: dict[int, tuple[int, int]] = {}
        for index, night in enumerate(self.file.iterate_rows("nights")):
            location = f"nights[{index}]"
            previous_number, previous_last_revision = previous_night_by_crew.get(
                night.crew_id, (0, 0)
            )
            self.check_revision(location, night.last_revision)
            if (
                night.number != previous_number + 1
                or not previous_last_revision < night.first_revision <= night.last_revision
            ):
                raise build_consistency_error(
                    f"{location} does not follow its crew's night before.", code="file_night_order"
                )
            if not all(
                1970 <= timestamp.year < 9999 for timestamp in (night.began_at, night.last_at)
            ):
                raise build_consistency_error(
                    f"{location} has a date that cannot be.", code="file_date_invalid"
                )
            previous_night_by_crew[night.crew_id] = night.number, night.last_revision

    def check_crews(self) -> None:
        procedure_counts: Counter[int] = Counter()
        for index, procedure in enumerate(self.file.iterate_rows("procedures")):
            location = f"procedures[{index}]"
            if self.get_event_crew(location, procedure.action) != procedure.crew_id:
                raise build_consistency_error(
                    f"{location} belongs to no action of its crew.", code="file_row_orphaned"
                )
            self.check_revision(location, procedure.undone_by)
            procedure_counts[procedure.crew_id] += 1
        ship_counts = Counter(
            ship.crew_id for ship in self.file.iterate_rows("ships") if not ship.lost | ship.void
        )
        for character in self.file.iterate_rows("characters"):
            if character.purse != self.purse_by_character[character.id]:
                raise build_consistency_error(
                    f"the purse of {character.name} is not the sum of its entries.",
                    code="file_purse_mismatch",
                )
        for crew in self.file.iterate_rows("crews"):
            if crew.cash != self.cash_by_crew[crew.id]:
                raise build_consistency_error(
                    f"the cash of {crew.name} is not the sum of its ledger.",
                    code="file_cash_mismatch",
                )
            if ship_counts[crew.id] != 1 or procedure_counts[crew.id] > 1:
                raise build_consistency_error(
                    f"{crew.name} needs one ship, and at most one open procedure.",
                    code="file_crew_invalid",
                )


def validate_file(file: CampaignFile) -> None:
    validator = FileValidator(file)
    for section in schema.SECTIONS:
        validator.check_section(section)
    validator.check_nights()
    validator.check_crews()
