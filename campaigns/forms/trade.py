from collections.abc import Sequence
from typing import Any

from django import forms

from campaigns.actions.ships import PATROL_OUTCOMES
from campaigns.forms.fields import AmountField, Form, NumberField, TextField, set_quantity_unit
from campaigns.forms.rows import RowForm
from campaigns.models import Job, JobStatus, World
from campaigns.models.base import MAX_NOTE_LENGTH, MAX_STORY_LENGTH
from campaigns.queries import port
from campaigns.queries.secrets import get_secret_note
from rules.worlds import REGIONS

MAX_DAYS = 3650


class WorldChoiceField(forms.TypedChoiceField):
    """A choice of one of `worlds`, grouped by region. Any other world ID is invalid."""

    def __init__(self, worlds: Sequence[World], *, blank: str = "", **options: Any) -> None:
        """`blank` is the label of an empty first choice. Without it, there is no such choice."""
        worlds_by_id = {str(world.pk): world for world in worlds}
        choice_groups: list[Any] = [("", blank)] if blank else []
        for region, name in REGIONS.items():
            if choices := [
                (world.pk, world.description) for world in worlds if world.region == region
            ]:
                choice_groups.append((name, choices))
        super().__init__(
            choices=choice_groups, coerce=worlds_by_id.get, empty_value=None, **options
        )

    def prepare_value(self, value: Any) -> Any:
        return value.pk if isinstance(value, World) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return str(self.prepare_value(initial) or "") != str(data or "")


class BaseJobForm(RowForm):
    """A job form. A default value renders as an empty input, so that it is recomputed on save."""

    stale_choice_messages = {"destination": "This job can no longer go to that world."}

    def __init__(
        self, data: Any, job: Job, destination: WorldChoiceField, *field_names: str
    ) -> None:
        destination.label = "Destination"
        field_overrides: dict[str, forms.Field] = {
            "destination": destination,
            "weeks": NumberField(
                label="Weeks paid for",
                required=False,
                min_value=1,
                help_text="Leave empty for the suggested travel time.",
            ),
        }
        super().__init__(data, job, *field_names, field_overrides=field_overrides)
        if "pitch" in field_names:
            self.fields["pitch"].widget.attrs["rows"] = 3
        if job.kind == "salvage" and "rate" in field_names:
            self.fields["rate"].label = "Worth"


class TermsForm(BaseJobForm):
    def __init__(
        self, data: Any, job: Job, worlds: Sequence[World], field_names: list[str]
    ) -> None:
        is_offered = job.status == JobStatus.OFFERED
        if job.kind == "salvage":
            field_names = [name for name in field_names if name != "weeks"]
        blank = "" if job.destination else "Choose"
        destination = WorldChoiceField(port.list_destinations(job, worlds), blank=blank)
        super().__init__(data, job, destination, *field_names)
        self.job = job
        if is_offered and (
            not job.destination or job.weeks == job.get_travel_weeks(job.crew.campaign)
        ):
            self.initial["weeks"] = None
        if is_offered and job.quantity > 1:
            label = f"How many {job.kind_rules.unit}s to take"
            self.fields["quantity"] = NumberField(label=label, min_value=1, initial=job.quantity)
            self.order_fields(["quantity"])

    def clean(self) -> None:
        data, job = self.cleaned_data, self.job
        if self.data.get("do") != "accept" and data.get("quantity", job.quantity) != job.quantity:
            self.add_error(
                "quantity",
                forms.ValidationError(
                    "To take only part, tap “Accept on these terms”.",
                    code="partial_quantity_requires_accept",
                ),
            )

    @property
    def terms(self) -> dict[str, Any]:
        """The changed terms. A changed destination always includes the submitted `weeks`."""
        terms = self.changed_values
        if "destination" in terms and "weeks" in self.cleaned_data:
            terms["weeks"] = self.cleaned_data["weeks"]
        terms.pop("quantity", None)
        return terms


class PreparedJobForm(BaseJobForm):
    FIELD_NAMES = (
        *("kind", "title", "client", "quantity", "destination", "weeks", "rate", "commission"),
        *("extra_tons", "illegal", "dodges_tax", "pitch"),
    )

    def __init__(self, data: Any, job: Job, worlds: Sequence[World]) -> None:
        worlds = [
            world
            for world in worlds
            if not world.retired or world in (job.destination, job.waits_at)
        ]
        super().__init__(
            data, job, WorldChoiceField(worlds, blank="None", required=False), *self.FIELD_NAMES
        )
        self.fields["secret"] = TextField(
            max_length=MAX_NOTE_LENGTH,
            required=False,
            widget=forms.Textarea({"rows": 3}),
            help_text="Only you see it, until you reveal it under Notes.",
        )
        self.fields["waits_at"] = WorldChoiceField(
            worlds,
            blank="No world",
            required=False,
            help_text="You are reminded of it when the ship lands there.",
        )
        self.initial.update(secret=str(get_secret_note(job) or ""), waits_at=job.waits_at)
        self.track_initial_values("secret", "waits_at")
        self.order_fields(["kind", "title", "client", "pitch", "secret", "waits_at"])
        self.fields["rate"].required = False
        self.fields["rate"].help_text += " Leave empty for the usual rate."
        self.fields["destination"].help_text = "A speculative lot has none."
        set_quantity_unit(self)
        if job.pk is None:
            self.initial["weeks"] = None
        if job.rate == job.kind_rules.rate:
            self.initial["rate"] = None


class AcceptForm(Form):
    quantity = NumberField(required=False)


class FavourOfferForm(Form):
    favoured = forms.BooleanField(required=False)


class CloseJobForm(Form):
    fate = forms.ChoiceField(
        choices={
            status.value: status.label
            for status in (JobStatus.ABANDONED, JobStatus.LOST, JobStatus.SEIZED)
        }
    )
    story = TextField(label="What happened", max_length=MAX_STORY_LENGTH, required=False)


class CabinsForm(Form):
    doubled_up = forms.BooleanField(required=False)


class PatrolForm(Form):
    outcome = forms.ChoiceField(choices=PATROL_OUTCOMES)
    seized = forms.TypedMultipleChoiceField(
        coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    fine = AmountField(required=False, min_value=0)
    story = TextField(label="What happened", max_length=MAX_STORY_LENGTH, required=False)

    stale_choice_messages = {"seized": "Some of that is no longer aboard."}

    def __init__(self, data: Any, jobs_aboard: Sequence[Job]) -> None:
        super().__init__(data)
        choices = [(job.pk, f"{job} ({job.violation_text or 'in order'})") for job in jobs_aboard]
        self.fields["seized"].choices = choices  # type: ignore[attr-defined]
