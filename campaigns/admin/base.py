"""Admin base classes: scoping to the GM's campaigns, and saving through the journal."""

import re
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin
from django.core.paginator import Paginator
from django.db import connection, models
from django.http import Http404, HttpRequest, HttpResponse

from campaigns.actions import corrections
from campaigns.admin.site import get_gm_memberships
from campaigns.forms.fields import ChoiceMessagesMixin, NumberField, TextField, build_form_field
from campaigns.forms.rows import ConflictDetectionMixin
from campaigns.http.idempotency import generate_key, get_submission
from campaigns.journal.access import CrewAccess
from campaigns.models import Campaign, Crew, World
from campaigns.models.base import MAX_STORY_LENGTH
from campaigns.models.crew import filter_fields_for_economy

MAX_RESULT_COUNT = 500


class CappedPaginator(Paginator):  # type: ignore[type-arg]
    """Count at most `MAX_RESULT_COUNT` rows, so that the cost does not grow with the campaign."""

    @cached_property
    def count(self) -> int:
        return int(self.object_list.values("pk")[:MAX_RESULT_COUNT].count())  # type: ignore[attr-defined]


class SingleCrewFilter(admin.SimpleListFilter):
    """A crew filter with no "All" option, so that the list query can always use an index."""

    title = "crew"
    parameter_name = "of"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        crews = Crew.objects.filter(campaign__in=list(get_gm_memberships(request)))
        ordered_crews = crews.order_by("-campaign__changed_at", "retired", "pk")
        rows = ordered_crews.values_list("pk", "name", "campaign__name")
        return [(str(pk), f"{name} ({campaign})") for pk, name, campaign in rows]

    def value(self) -> str:
        crew_ids = [pk for pk, _ in self.lookup_choices]
        return str(
            next(
                (pk for pk in crew_ids if pk == super(SingleCrewFilter, self).value()), crew_ids[0]
            )
        )

    def choices(self, changelist: Any) -> Any:
        return list(super().choices(changelist))[1:]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(crew=self.value())


class ScopedAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Read-only, and limited to the campaigns of which the user is a GM."""

    campaign_path = "crew__campaign"
    # Hide the model from the admin index if all of the GM's campaigns have this economy.
    hidden_for_economy = ""
    list_per_page = 20
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ("-pk",)

    def get_queryset(self, request: HttpRequest) -> Any:
        campaign_ids = list(get_gm_memberships(request))
        return super().get_queryset(request).filter(**{f"{self.campaign_path}__in": campaign_ids})

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        relations = [field.name for field in self.opts.concrete_fields if field.is_relation]
        rows = self.get_queryset(request).select_related(self.campaign_path, *relations)
        if re.fullmatch("[0-9]{1,18}", object_id) and (row := rows.filter(pk=object_id).first()):
            return row
        raise Http404

    def get_list_filter(self, request: HttpRequest) -> Any:
        return (SingleCrewFilter, *self.list_filter)

    def get_urls(self) -> Any:
        return [
            pattern for pattern in super().get_urls() if not str(pattern.name).endswith("_history")
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return any(
            membership.campaign.economy != self.hidden_for_economy
            for membership in get_gm_memberships(request).values()
        )

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def is_submitted(request: HttpRequest, name: str) -> bool:
    """Return whether the POST includes field `name`. Omitting that field would lose an edit."""
    return name in request.POST or f"initial-{name}" in request.POST


class CorrectionForm(ConflictDetectionMixin, ChoiceMessagesMixin, forms.ModelForm):  # type: ignore[type-arg]
    reason = TextField(
        max_length=MAX_STORY_LENGTH, help_text="The table sees this with the correction."
    )
    corrects = NumberField(
        label="Corrects log entry",
        required=False,
        min_value=1,
        help_text="The number at the top of the entry's page, to link the two.",
    )
    key = TextField(widget=forms.HiddenInput, required=False)

    rejection_message = rejection_code = ""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["key"] = generate_key()
        for name in self.declared_fields:
            self.fields[name].show_hidden_initial = False
        row = self.instance
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                campaign_id = getattr(row, "crew", row).campaign_id
                field.queryset = World.objects.filter(campaign=campaign_id).order_by("name")

    def clean(self) -> None:
        if self.rejection_message:
            raise forms.ValidationError(self.rejection_message, code=self.rejection_code)

    def _post_clean(self) -> None:
        """Skip updating the instance: `correct_row` applies and validates the values."""


class CorrectableAdmin(ScopedAdmin):
    form = CorrectionForm

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        """For a POST, reload the row under the campaign's lock, so that no conflict is missed."""
        row = super().get_object(request, object_id, from_field)
        if request.method != "POST" or not connection.in_atomic_block:
            return row
        campaign_id = getattr(row, "crew", row).campaign_id
        Campaign.objects.select_for_update().filter(pk=campaign_id).values("pk").first()
        return super().get_object(request, object_id, from_field)

    def get_access(self, request: HttpRequest, row: Any) -> CrewAccess:
        owner = getattr(row, "crew", row)
        member = get_gm_memberships(request)[owner.campaign_id]
        crew_id = owner.pk if isinstance(owner, Crew) else member.crew_id
        return CrewAccess(member, crew_id)

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if isinstance(db_field, models.ForeignKey):
            return db_field.formfield()
        return build_form_field(db_field)

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        submission = get_submission(request)
        form.rejection_message, form.rejection_code = (
            submission.rejection_message,
            submission.rejection_code,
        )
        return form

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        reason_fields = list(CorrectionForm.declared_fields)
        row_fields = [
            str(name) for name in self.get_fields(request, obj) if name not in reason_fields
        ]
        economy_fields = filter_fields_for_economy(getattr(obj, "crew", obj).campaign, row_fields)
        row_fields = [
            name for name in row_fields if name in economy_fields or is_submitted(request, name)
        ]
        return [(None, {"fields": row_fields}), ("Why", {"fields": reason_fields})]

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            get_submission(request).begin_transaction(has_page=True)
        response = super().changeform_view(request, *args, **kwargs)
        if admin_form := getattr(response, "context_data", {}).get("adminform"):
            get_submission(request).record_errors(admin_form.form)
        return response

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        values = form.changed_values
        reason_values = {name: values.pop(name) for name in CorrectionForm.declared_fields}
        reason = corrections.Reason(reason_values["reason"], reason_values["corrects"])
        corrections.correct_row(
            self.get_access(request, obj), row=obj, values=values, reason=reason
        )

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        """Write no `LogEntry`: the journal already records the correction."""
