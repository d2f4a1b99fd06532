from typing import TYPE_CHECKING, Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from campaigns.models.base import (
    MAX_NAME_LENGTH,
    JournaledModel,
    VoidableModel,
    build_choice_constraint,
    build_range_validators,
)
from rules.business import SWITCH_CHOICES, Switches
from rules.characters import SKILLS
from rules.effects import DEFAULT_HELPER_COUNT, MAX_HELPER_COUNT
from rules.worlds import REGIONS, TRAVEL_WEEKS, get_region_distance

if TYPE_CHECKING:
    from campaigns.models.crew import Crew

MAX_WEEKS = 520
MAX_WORLD_COUNT = 500
ECONOMIES = {
    "both": "The Business die and cash",
    "business": "The Business die only",
    "cash": "Jobs and cash only",
}


def _build_switch_field(name: str, label: str) -> Any:
    default = getattr(Switches(), name)
    return models.CharField(label, max_length=12, choices=SWITCH_CHOICES[name], default=default)


def _build_weeks_field(region_distance: int, label: str) -> Any:
    validators = build_range_validators(1, MAX_WEEKS)
    return models.PositiveSmallIntegerField(
        label, default=TRAVEL_WEEKS[region_distance], validators=validators
    )


class VisibleCampaignManager(models.Manager["Campaign"]):
    def get_queryset(self) -> models.QuerySet[Campaign]:
        return super().get_queryset().filter(hidden=False)


class Campaign(JournaledModel):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    economy = models.CharField("rules in use", max_length=8, choices=ECONOMIES, default="both")
    weeks_within = _build_weeks_field(0, "weeks within a region")
    weeks_next = _build_weeks_field(1, "weeks to a neighbouring region")
    weeks_across = _build_weeks_field(2, "weeks between Core and Rim")
    loan_boost = _build_switch_field("loan_boost", "a loan's boost")
    loan_failure = _build_switch_field("loan_failure", "failing with a loan")
    hold_stake = _build_switch_field("hold_stake", "the hold's stake")
    helpers = models.PositiveSmallIntegerField(
        "helpers who may Support one roll",
        default=DEFAULT_HELPER_COUNT,
        validators=build_range_validators(0, MAX_HELPER_COUNT),
    )
    gm_decides_money = models.BooleanField("only the GM makes money decisions", default=False)
    players_land = models.BooleanField("players may land the ship", default=False)
    gm_types_dice = models.BooleanField("only the GM types in physical dice", default=False)
    show_odds = models.BooleanField("players see the odds", default=True)

    archived = models.BooleanField(default=False, editable=False)
    # The revision of the newest event. Each logged event increments it.
    revision = models.PositiveIntegerField(default=0, editable=False)
    # The revision of the newest event that is not secret.
    public_revision = models.PositiveIntegerField(default=0, editable=False)
    changed_at = models.DateTimeField(default=timezone.now, editable=False)
    # An upper bound on the size of the campaign's export file.
    stored_bytes = models.PositiveBigIntegerField(default=0, editable=False)
    # True during an import or a deletion, when it has a `Transit` and no members.
    hidden = models.BooleanField(default=False, editable=False)
    # "restore" or "upgrade" if one revoked the campaign's links, until a GM dismisses the notice.
    renewal_cause = models.CharField(max_length=8, default="", editable=False)

    objects = VisibleCampaignManager()

    unjournaled_fields = (
        *("archived", "hidden", "renewal_cause", "revision"),
        *("public_revision", "changed_at", "stored_bytes"),
    )

    class Meta:
        constraints = [
            build_choice_constraint("campaign", name, values)
            for name, values in SWITCH_CHOICES.items()
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def switches(self) -> Switches:
        """The campaign's house-rule settings, as the rules package takes them."""
        return msgspec.convert(self, Switches, from_attributes=True)

    @property
    def uses_business(self) -> bool:
        return self.economy != "cash"

    @property
    def uses_cash(self) -> bool:
        return self.economy != "business"

    @property
    def skills(self) -> dict[str, str]:
        """The names of the skills that this economy uses, by trait key."""
        return {key: name for key, name in SKILLS.items() if self.uses_cash or key != "networking"}

    @property
    def active_crews(self) -> models.QuerySet[Crew]:
        return self.crews.filter(retired=False).order_by("pk")

    def get_travel_weeks(self, origin: World, destination: World) -> int:
        weeks_by_distance = (self.weeks_within, self.weeks_next, self.weeks_across)
        return int(weeks_by_distance[get_region_distance(origin.region, destination.region)])


class World(VoidableModel):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="worlds", editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    region = models.CharField(max_length=6, choices=REGIONS, default="border")
    alliance = models.BooleanField("an Alliance world, which taxes cargo", default=False)
    retired = models.BooleanField("left out of new jobs and flights", default=False)
    # Map coordinates. Both are null until the GM moves the world from its default position.
    bearing = models.PositiveSmallIntegerField(
        "degrees clockwise from the top",
        null=True,
        blank=True,
        validators=build_range_validators(0, 359),
    )
    depth = models.PositiveSmallIntegerField(
        "% of the way out through its region",
        null=True,
        blank=True,
        validators=build_range_validators(0, 100),
    )

    class Meta:
        constraints = [build_choice_constraint("world", "region", REGIONS)]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        other_worlds = World.objects.filter(campaign=self.campaign_id).exclude(pk=self.pk)
        other_names = [name.casefold() for name in other_worlds.values_list("name", flat=True)]
        if self.name.casefold() in other_names and not self.void:
            raise ValidationError(
                f"There is already a world called {self.name}.", code="world_name_taken"
            )
        if len(other_names) >= MAX_WORLD_COUNT:
            raise ValidationError(
                f"That would make {len(other_names) + 1} worlds, "
                f"but a campaign holds at most {MAX_WORLD_COUNT}.",
                code="world_limit",
            )

    @property
    def description(self) -> str:
        return f"{self.name} (Alliance)" if self.alliance else self.name
