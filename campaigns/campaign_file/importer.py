"""Creates a campaign from a campaign file. The campaign stays hidden until it is complete."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
from django.core.exceptions import ValidationError

from campaigns import models as app
from campaigns.campaign_file import schema, validation
from campaigns.campaign_file.id_map import IdMap
from campaigns.campaign_file.reader import CampaignFile, ProgressCallback
from campaigns.journal import size, totals, transit
from campaigns.journal.action import get_error_code, normalize_search_text
from campaigns.journal.invariants import check_invariants
from campaigns.journal.state import CrewState
from campaigns.journal.transactions import refresh_statistics
from campaigns.models.ledger import AbstractEntry
from rules.errors import ActionRejectedError

# Bounds the lists that pages load without pagination. It is well above the gameplay limits,
# so that files from older versions that exceed those limits can still be imported.
MAX_LIST_LENGTH = 2000


def _build_instance(
    model: schema.Model, row: Any, campaign: app.Campaign, map_id: schema.IdMapper
) -> Any:
    values = msgspec.to_builtins(row, builtin_types=[datetime])
    campaign.stored_bytes += size.measure_line(values)
    values = schema.remap_ids(model, values, map_id)
    values.pop("id", None)
    if hasattr(model, "campaign_id"):
        values["campaign_id"] = campaign.pk
    if model is app.Event:
        values["words"] = normalize_search_text(row.text, row.actor, *row.detail.searchable_texts)
        if not row.secret:
            campaign.public_revision = row.revision
    elif issubclass(model, AbstractEntry):
        values["words"] = normalize_search_text(row.why, row.who)
    return model(**values)


def _generate_batches(
    rows: Iterator[Any], model: schema.Model, campaign: app.Campaign, map_id: schema.IdMapper
) -> Iterator[list[tuple[Any, Any]]]:
    """Yield lists of (row, instance), bounded by `transit.BATCH_SIZE` and `BATCH_BYTES`."""
    batch, batch_start_bytes = [], campaign.stored_bytes
    for row in rows:
        batch.append((row, _build_instance(model, row, campaign, map_id)))
        if (
            len(batch) >= transit.BATCH_SIZE
            or campaign.stored_bytes - batch_start_bytes >= transit.BATCH_BYTES
        ):
            yield batch
            batch, batch_start_bytes = [], campaign.stored_bytes
    if batch:
        yield batch


def _insert_rows(file: CampaignFile, campaign_import: transit.CampaignImport) -> None:
    id_maps: dict[schema.Model, IdMap] = {app.Campaign: IdMap(1)}
    id_maps[app.Campaign][1] = campaign_import.campaign.pk
    inserted_count = 0
    for section, model in schema.SECTIONS.items():
        id_maps[model] = IdMap(file.count_rows(section))
        for batch in _generate_batches(
            file.iterate_rows(section),
            model,
            campaign_import.campaign,
            lambda target_model, pk: id_maps[target_model][pk],
        ):
            inserted_count += len(batch)
            with campaign_import.open_batch(
                stage=app.TransitStage.WRITING, done=inserted_count, total=file.row_count
            ):
                model._base_manager.bulk_create(instance for _, instance in batch)
            if model not in schema.MODELS_WITHOUT_ID:
                for row, instance in batch:
                    id_maps[model][row.id] = instance.pk


def _require_playable(state: CrewState) -> None:
    """Validate the crew's active rows. An outdated procedure passes: it can be cancelled."""
    querysets_by_label = {
        "worlds": app.World.objects.filter(campaign=state.campaign),
        "links": app.TableLink.objects.filter(campaign=state.campaign),
        "characters": app.Character.objects.filter(crew=state.crew, aboard=True),
        "notes": app.Note.objects.filter(crew=state.crew),
        "open jobs": app.Job.objects.filter(
            crew=state.crew,
            status__in=[app.JobStatus.PREPARED, app.JobStatus.OFFERED, app.JobStatus.ABOARD],
        ),
    }
    for label, rows in querysets_by_label.items():
        if (row_count := rows.count()) > MAX_LIST_LENGTH:
            raise ActionRejectedError(
                f"{state.crew} has {row_count:,} {label}, but the limit is {MAX_LIST_LENGTH:,}.",
                code="file_row_limit",
            )
    try:
        for row in (*state.loans, *state.jobs_aboard[:1]):
            check_invariants(row, (), state)
        state.ship.clean_fields()
        for active_row in (state.crew, *state.jobs):
            active_row.clean()
    except (ActionRejectedError, ValidationError) as error:
        cause = error.messages[0] if isinstance(error, ValidationError) else error
        code = get_error_code(error) if isinstance(error, ValidationError) else error.code
        raise validation.build_consistency_error(f"{state.crew}: {cause}", code=code) from error


def parse_campaign_file(
    data: bytes, report_progress: ProgressCallback = lambda **progress: None
) -> CampaignFile:
    file = CampaignFile(data, report_progress)
    crew_count = file.count_rows("crews")
    if not 1 <= crew_count <= MAX_LIST_LENGTH:
        raise ActionRejectedError(
            f"The file has {crew_count:,} crews, but must have 1 to {MAX_LIST_LENGTH:,}.",
            code="file_crew_count",
        )
    validation.validate_file(file)
    return file


def populate_campaign(campaign_import: transit.CampaignImport, file: CampaignFile) -> None:
    """Insert and validate the rows of `file`. The campaign remains hidden."""
    campaign = campaign_import.campaign
    for name, value in msgspec.structs.asdict(file.campaign).items():
        setattr(campaign, name, value)
    campaign.revision = file.count_rows("events")
    _insert_rows(file, campaign_import)
    # Outside a transaction, since it reads the whole ledger.
    totals.compute_totals(campaign)
    refresh_statistics()
    crews = list(campaign.crews.order_by("retired", "pk"))
    if crews[0].retired:
        raise ActionRejectedError(
            "Every crew in this file is retired. A campaign needs one in play.",
            code="file_crews_retired",
        )
    for crew in crews:
        campaign_import.report_progress()
        _require_playable(CrewState(crew))
