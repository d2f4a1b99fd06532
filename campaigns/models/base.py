import unicodedata
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.fetch_modes import FetchMode

MAX_NAME_LENGTH = 80
MAX_STORY_LENGTH = 200
MAX_NOTE_LENGTH = 2000


def normalize_name(name: str) -> str:
    """Return `name` in NFKC, case-folded, with whitespace collapsed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def build_range_validators(minimum: int, maximum: int) -> list[Any]:
    return [MinValueValidator(minimum), MaxValueValidator(maximum)]


def build_choice_constraint(
    model_name: str, field_name: str, values: Collection[str]
) -> models.CheckConstraint:
    condition = models.Q(**{f"{field_name}__in": list(values)})
    return models.CheckConstraint(condition=condition, name=f"{model_name}_{field_name}_is_known")


def build_choices(table: Mapping[str, Any]) -> dict[str, str]:
    """Return field choices from `table`, whose values each have a `name`."""
    return {key: row.name for key, row in table.items()}


class JournaledModel(models.Model):
    """A model that keeps its `loaded_values`, so that `Action.save_row` can record a diff."""

    # Attribute names whose changes are neither recorded in events nor undone.
    unjournaled_fields: ClassVar[tuple[str, ...]] = ()
    loaded_values: dict[str, Any]

    class Meta:
        abstract = True

    @classmethod
    def from_db(
        cls,
        db: str | None,
        field_names: Collection[str],
        values: Collection[Any],
        *,
        fetch_mode: FetchMode | None = None,
    ) -> Self:
        row = super().from_db(db, field_names, values, fetch_mode=fetch_mode)
        row.loaded_values = dict(zip(field_names, values, strict=True))
        return row

    @classmethod
    def load_with_relations(cls, pk: int) -> Self:
        """Return the row, even if it is void, with the row of each foreign key."""
        relations = [field.name for field in cls._meta.concrete_fields if field.is_relation]
        return cls._base_manager.select_related(*relations).get(pk=pk)

    def get_journaled_values(self) -> dict[str, Any]:
        return {
            field.attname: getattr(self, field.attname)
            for field in self._meta.concrete_fields
            if not field.primary_key and field.attname not in self.unjournaled_fields
        }


class ActiveManager(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(void=False)


class VoidableModel(JournaledModel):
    """A model that is soft-deleted when its creation is undone, since events refer to it."""

    # The soft-delete flag. `objects` excludes void rows; `_base_manager` includes them.
    void = models.BooleanField(default=False, editable=False)

    objects = ActiveManager()

    class Meta:
        abstract = True
