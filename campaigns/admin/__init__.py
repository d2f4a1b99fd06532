"""The model admins: correctable models and read-only history."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from campaigns import models
from campaigns.actions.corrections import EDITABLE_AFTER_PAYMENT, PAID_STATUSES
from campaigns.admin.base import (
    MAX_RESULT_COUNT,
    CorrectableAdmin,
    ScopedAdmin,
    SingleCrewFilter,
    is_submitted,
)
from campaigns.admin.site import site
from campaigns.forms.fields import LinesField
from campaigns.journal.action import normalize_search_text
from campaigns.models.base import MAX_STORY_LENGTH
from campaigns.models.characters import SHEET_LIST_TYPES
from campaigns.models.crew import MAX_UPGRADE_COUNT
from campaigns.presenters.times import render_time
from rules.jobs import JOB_KINDS

__all__ = ["site"]

LOT_KINDS = [key for key, kind in JOB_KINDS.items() if kind.speculative]


class SingleCampaignFilter(SingleCrewFilter):
    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(campaign=models.Crew.objects.get(pk=self.value()).campaign_id)


class CampaignScopedAdmin(ScopedAdmin):
    campaign_path = "campaign"

    def get_list_filter(self, request: HttpRequest) -> Any:
        return (SingleCampaignFilter, *self.list_filter)


@admin.register(models.Crew, site=site)
class CrewAdmin(CorrectableAdmin):
    campaign_path = "campaign"
    list_display = ("name", "campaign", "month")
    list_filter = (("campaign", admin.RelatedOnlyFieldListFilter),)
    search_fields = ("name",)
    readonly_fields = ("cash",)

    def get_list_filter(self, request: HttpRequest) -> Any:
        return self.list_filter

    def view_on_site(self, crew: models.Crew) -> str:
        return reverse("bridge", args=[crew.pk])


@admin.register(models.Ship, site=site)
class ShipAdmin(CorrectableAdmin):
    list_display = ("name", "lost")
    list_filter = ("lost",)
    search_fields = ("name",)

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name == "upgrades":
            return LinesField(
                max_line_length=MAX_STORY_LENGTH,
                max_lines=MAX_UPGRADE_COUNT,
                help_text="One on each line.",
            )
        return super().formfield_for_dbfield(db_field, request, **kwargs)


@admin.register(models.Character, site=site)
class CharacterAdmin(CorrectableAdmin):
    list_display = ("name", "role", "bennies", "aboard")
    list_filter = ("role", "aboard")
    search_fields = ("name",)
    exclude = list(SHEET_LIST_TYPES)
    readonly_fields = ("edges_and_other_traits",)

    @admin.display(description="Edges and other traits")
    def edges_and_other_traits(self, character: models.Character) -> str:
        sheet_url = reverse("edit_character", args=[character.crew_id, character.pk])
        return format_html('<a href="{}">Change them on the sheet</a>', sheet_url)


@admin.register(models.Loan, site=site)
class LoanAdmin(CorrectableAdmin):
    hidden_for_economy = "cash"
    list_display = ("__str__", "boost", "repayments")
    list_filter = ("lender",)
    search_fields = ("name",)


@admin.register(models.World, site=site)
class WorldAdmin(CampaignScopedAdmin, CorrectableAdmin):
    hidden_for_economy = "business"
    list_display = ("name", "region", "alliance", "retired")
    list_filter = ("region", "alliance")
    search_fields = ("name",)
    ordering = ("name",)


@admin.register(models.Job, site=site)
class JobAdmin(CorrectableAdmin):
    hidden_for_economy = "business"
    kinds = [key for key in JOB_KINDS if key not in LOT_KINDS]
    list_display = ("title", "kind", "status", "quantity", "origin", "destination")
    list_select_related = ("origin", "destination")
    list_filter = ("status", "illegal", "smuggled")
    search_fields = ("title", "client")
    exclude = ["doses_a_ton", "buyer_found", "buyer_die", "buyer_wild"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(kind__in=self.kinds)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None or obj.status not in PAID_STATUSES:
            return ()
        excluded_names = {*EDITABLE_AFTER_PAYMENT, *(self.exclude or ()), "id"}
        names = [
            field.name
            for field in obj._meta.fields
            if field.editable and field.name not in excluded_names
        ]
        return [name for name in names if not is_submitted(request, name)]


@admin.register(models.CargoLot, site=site)
class CargoLotAdmin(JobAdmin):
    kinds = LOT_KINDS
    exclude = ["destination", "weeks", "price_change", "dodges_tax", "recovered"]


@admin.register(models.Event, site=site)
class EventAdmin(CampaignScopedAdmin):
    list_display = ("revision", "text", "actor", "month", "secret", "undone_by")
    list_display_links = ("text",)
    list_filter = ("topic", "secret")
    search_fields = ("words",)
    fields = (
        "revision",
        "topic",
        "text",
        "format_lines",
        "actor",
        "month",
        "format_time",
        "secret",
        "undone_by",
    )
    ordering = ("-revision",)

    @admin.display(description="when")
    def format_time(self, event: models.Event) -> str:
        return render_time(event.at)

    @admin.display(description="lines")
    def format_lines(self, event: models.Event) -> str:
        return "\n".join(event.parsed_detail.lines)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if not search_term.strip():
            return queryset, False
        # Fetch the IDs once. Otherwise the count and page queries would each scan all events.
        matches = queryset.filter(
            words__contains=normalize_search_text(search_term.strip())
        ).order_by("-revision")
        return queryset.filter(
            pk__in=list(matches.values_list("pk", flat=True)[:MAX_RESULT_COUNT])
        ), False

    def view_on_site(self, event: models.Event) -> str:
        crew_id = event.crew_id or event.campaign.crews.earliest("pk").pk
        return reverse("event", args=[crew_id, event.revision])


@admin.register(models.Roll, site=site)
class RollAdmin(EventAdmin):
    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(detail__has_any_keys=["roll", "dice"])


@admin.register(models.LedgerEntry, site=site)
class LedgerEntryAdmin(ScopedAdmin):
    hidden_for_economy = "business"
    list_display = fields = ("why", "kind", "amount", "balance", "month", "day", "who")
    list_filter = ("kind",)
    search_fields = ("why", "who")

    def view_on_site(self, entry: models.LedgerEntry) -> str:
        return reverse("event", args=[entry.crew_id, entry.revision])
