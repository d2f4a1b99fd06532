"""The file's sections and row types, derived from the models so that constraints match."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from msgspec import Meta

from campaigns import models as app
from campaigns.models.characters import SHEET_LIST_TYPES
from campaigns.models.history import Revision
from campaigns.models.procedures import Preparation, ProcedureProgress
from campaigns.models.table_links import WEB_URL_PATTERN, WEB_URL_VALIDATOR
from rules.damage import SHIP_SKILLS

FORMAT = "firefly-ledger-campaign"

Model = type[models.Model]
# In dependency order: no section references a later one.
SECTIONS: dict[str, Model] = {
    "worlds": app.World,
    "crews": app.Crew,
    "ships": app.Ship,
    "characters": app.Character,
    "loans": app.Loan,
    "jobs": app.Job,
    "damage": app.Damage,
    "voyages": app.Voyage,
    "contacts": app.Contact,
    "aliases": app.Alias,
    "favours": app.Favour,
    "notes": app.Note,
    "nights": app.Night,
    "paragraphs": app.Paragraph,
    "links": app.TableLink,
    "procedures": app.Procedure,
    "calls": app.Call,
    "events": app.Event,
    "ledger": app.LedgerEntry,
    "purses": app.PurseEntry,
}
# Nothing refers to these by id.
MODELS_WITHOUT_ID = (
    app.Campaign,
    app.Procedure,
    app.Call,
    app.Event,
    app.LedgerEntry,
    app.PurseEntry,
)
# Account references and permissions are not exported. Derived columns are rebuilt on import.
EXCLUDED_COLUMNS = {
    *("campaign_id", "player_id", "member_id", "words", "archived", "changed_at"),
    *("public_revision", "question_number", "stored_bytes", "hidden", "renewal_cause"),
}

Percent = Annotated[float, Meta(ge=0, le=100)]
JSON_TYPES: dict[str, Any] = {
    "upgrades": list[str],
    "rolls": list[tuple[str, Revision]],
    "skills": list[Literal[SHIP_SKILLS]],  # type: ignore[valid-type]
    "turned_at": tuple[Percent, Percent, Revision],
    "facts": Any,
    "stored": ProcedureProgress,
    "prepared": Preparation,
    **SHEET_LIST_TYPES,
    "detail": app.EventDetail,
    "changes": list[app.RowChange],
}


def _get_field_type(field: Any) -> Any:
    field_type: Any
    if isinstance(field, models.JSONField):
        field_type = JSON_TYPES[field.name]
    elif isinstance(field, models.BooleanField):
        field_type = bool
    elif isinstance(field, models.DateTimeField):
        field_type = Annotated[datetime, Meta(tz=True)]
    elif field.is_relation or field.primary_key:
        field_type = Revision
    elif field.choices:
        field_type = Literal[(*dict(field.choices), *[""] * field.blank)]
    elif isinstance(field, models.IntegerField):
        # PostgreSQL's ranges, which are narrower than SQLite's.
        bits = (
            15 if "Small" in type(field).__name__ else 62 if "Big" in type(field).__name__ else 30
        )
        minimums = [
            validator.limit_value
            for validator in field.validators
            if isinstance(validator, MinValueValidator)
        ]
        maximums = [
            validator.limit_value
            for validator in field.validators
            if isinstance(validator, MaxValueValidator)
        ]
        field_type = Annotated[
            int, Meta(ge=max(-(2**bits), *minimums), le=min(2**bits - 1, *maximums))
        ]
    else:
        field_type = Annotated[
            str, Meta(min_length=int(not field.blank), max_length=field.max_length)
        ]
        if WEB_URL_VALIDATOR in field.validators:
            field_type = Annotated[field_type, Meta(pattern=WEB_URL_PATTERN)]
    return field_type | None if field.null else field_type


def _get_columns(model: Model) -> dict[str, Any]:
    excluded_columns = EXCLUDED_COLUMNS | ({"id"} if model in MODELS_WITHOUT_ID else set())
    excluded_columns |= {"revision"} if model is app.Campaign else set()
    fields = model._meta.concrete_fields
    return {
        field.attname: _get_field_type(field)
        for field in fields
        if field.attname not in excluded_columns
    }


MODELS: list[Model] = [app.Campaign, *SECTIONS.values()]
COLUMNS = {model: _get_columns(model) for model in MODELS}
# For each model, the columns that hold another row's id, and that row's model.
REFERENCES: dict[Model, dict[str, Any]] = {
    model: {
        field.attname: field.related_model
        for field in model._meta.concrete_fields
        if field.is_relation and field.attname in COLUMNS[model]
    }
    for model in MODELS
}
JOURNALED_MODELS = {
    model.__name__.lower(): model for model in MODELS if issubclass(model, app.JournaledModel)
}

ROW_TYPES: dict[Model, Any] = {
    model: msgspec.defstruct(
        model.__name__, list(columns.items()), forbid_unknown_fields=True, gc=False
    )
    for model, columns in COLUMNS.items()
}
# A section that an older version lacks is empty.
# Rows stay as raw JSON: they may need upgrading, and may be too many to decode at once.
Document: Any = msgspec.defstruct(
    "Document",
    [
        ("format", str),
        ("version", int),
        ("campaign", msgspec.Raw),
        *((name, list[msgspec.Raw], []) for name in SECTIONS),
    ],
    forbid_unknown_fields=True,
)

# Maps (model, id) from database ids to file ids on export, and the reverse on import.
IdMapper = Callable[[Model, int], int]


def remap_ids(model: Model, values: dict[str, Any], map_id: IdMapper) -> dict[str, Any]:
    """Apply `map_id` in place to the foreign keys and `changes` in `values`, and return it."""
    for name, target_model in REFERENCES[model].items():
        if values[name] is not None:
            values[name] = map_id(target_model, values[name])
    for change in values.get("changes", ()):
        changed_model = JOURNALED_MODELS[change["model"]]
        change["id"] = map_id(changed_model, change["id"])
        references = REFERENCES[changed_model]
        change["fields"] = {
            name: [pk and map_id(references[name], pk) for pk in pair]
            if name in references
            else pair
            for name, pair in change["fields"].items()
        }
    return values
