from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models.base import (
    MAX_NAME_LENGTH,
    MAX_STORY_LENGTH,
    JournaledModel,
    VoidableModel,
    build_choice_constraint,
    build_choices,
    build_range_validators,
)
from campaigns.models.campaign import Campaign, World
from rules import business, space, worlds
from rules.dice import LADDER, UNSKILLED
from rules.jobs import SEARCHES_PER_LANDING, Lead

# Storage limits. They exceed the rules' limits, so that rows stay valid if the rules change.
MAX_BOOST = 99
MAX_REPAYMENTS = 999
MAX_UPGRADE_COUNT = 100
MAX_TONS = 100_000
BUSINESS_DICE = {die: die for die in business.STEPS}
# By `Campaign.economy`, the `Crew`, `Ship` and `Character` fields that it does not use.
UNUSED_FIELDS = {
    "cash": ("die", "astrogation_bought", "cargo_hold", "upgrades", "bobble_heads"),
    "business": (
        *("world", "day", "month_began", "doubled_up", "searches", "lead_raises", "under_search"),
        *("cash", "hold_tons", "cabins", "networking"),
    ),
}
SKILL_DICE = {str(die): "unskilled" if die == UNSKILLED else str(die) for die in LADDER}


def filter_fields_for_economy(campaign: Campaign, fields: Iterable[str]) -> list[str]:
    return [name for name in fields if name not in UNUSED_FIELDS.get(campaign.economy, ())]


class Crew(JournaledModel):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="crews", editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    die = models.CharField(
        "Business die",
        max_length=8,
        choices=BUSINESS_DICE,
        default=business.get_die_name(business.STARTING_STEP),
    )
    month = models.PositiveIntegerField(default=1, validators=build_range_validators(1, 1_000_000))
    astrogation_bought = models.BooleanField("Astrogation bought this month", default=False)
    cargo_hold = models.BooleanField("hold of speculative cargo aboard", default=False)

    # The current world or, during a voyage, the world of departure.
    world = models.ForeignKey(World, models.RESTRICT, related_name="+")
    # The destination of the current voyage. Null in port.
    bound_for = models.ForeignKey(
        World, models.RESTRICT, null=True, related_name="+", editable=False
    )
    # Absolute day numbers, so that `days_to_go` follows any change of `day`.
    departed_day = models.PositiveIntegerField(default=0, editable=False)
    arrival_day = models.PositiveIntegerField(default=0, editable=False)
    # [x, y, day] of this voyage's last diversion, with x and y in % of the map. Null if none.
    turned_at = models.JSONField(null=True, editable=False)
    day = models.PositiveIntegerField(default=1, validators=build_range_validators(1, 100_000_000))
    month_began = models.PositiveIntegerField("day on which this month began", default=1)
    # Whether crew members share cabins, which frees berths for passengers.
    doubled_up = models.BooleanField("the crew is doubled up", default=False)
    searches = models.PositiveSmallIntegerField(
        "searches for work left here",
        default=SEARCHES_PER_LANDING,
        validators=build_range_validators(0, 99),
    )
    lead_raises = models.PositiveSmallIntegerField(
        "raises on an open lead", null=True, blank=True, validators=build_range_validators(0, 99)
    )
    # The action id of the Networking roll that produced the open lead.
    lead_roll = models.PositiveIntegerField(null=True, blank=True, editable=False)
    # The revision of the latest Benny reset. Earlier rolls cannot be rerolled.
    bennies_reset = models.PositiveIntegerField(default=0, editable=False)
    under_search = models.BooleanField("being searched", default=False)
    # Always equal to the balance of the newest `LedgerEntry`. Negative in debt.
    cash = models.BigIntegerField(default=0, editable=False)
    retired = models.BooleanField(default=False, editable=False)

    # The count of prompts so far. A form that submits a lower number is stale.
    question_number = models.PositiveIntegerField(default=0, editable=False)

    unjournaled_fields = ("campaign_id", "question_number", "cash", "retired")

    class Meta:
        constraints = [build_choice_constraint("crew", "die", business.STEPS)]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.month_began > self.day:
            raise ValidationError(
                f"The day on which this month began is {self.month_began}, "
                f"but it cannot be after today, day {self.day}.",
                code="month_start_in_future",
            )

    @property
    def is_bankrupt(self) -> bool:
        return business.STEPS[self.die] == business.BANKRUPT

    @property
    def port(self) -> World | None:
        """The world at which the ship is landed, or None during a voyage."""
        return None if self.bound_for_id else self.world

    @property
    def days_out(self) -> int:
        return max(0, self.day - self.departed_day)

    @property
    def days_to_go(self) -> int:
        return max(0, self.arrival_day - self.day) if self.bound_for_id else 0

    @property
    def location_text(self) -> str:
        return f"under way to {self.bound_for}" if self.bound_for_id else f"at {self.world}"

    @property
    def lead(self) -> Lead | None:
        return None if self.lead_raises is None else Lead(self.lead_raises)

    @property
    def is_month_end_due(self) -> bool:
        return self.day - self.month_began >= worlds.DAYS_PER_MONTH


def validate_upgrades(names: object) -> None:
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValidationError("Upgrades are a list of names.", code="upgrades_invalid")
    if len(names) > MAX_UPGRADE_COUNT:
        raise ValidationError(
            f"That would make {len(names)} upgrades, but a ship takes at most {MAX_UPGRADE_COUNT}.",
            code="upgrade_limit",
        )
    if (name_length := max(map(len, names), default=0)) > MAX_STORY_LENGTH:
        raise ValidationError(
            f"An upgrade's name has {name_length} characters, but the limit is {MAX_STORY_LENGTH}.",
            code="upgrade_limit",
        )


class Ship(VoidableModel):
    crew = models.ForeignKey(Crew, models.CASCADE, related_name="ships", editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    upgrades = models.JSONField(default=list, blank=True, validators=[validate_upgrades])
    hold_tons = models.PositiveIntegerField(
        "tons in the hold",
        default=space.DEFAULT_HOLD_TONS,
        validators=build_range_validators(0, MAX_TONS),
    )
    cabins = models.PositiveSmallIntegerField(
        default=space.DEFAULT_CABIN_COUNT, validators=build_range_validators(0, 200)
    )
    bobble_heads = models.BooleanField("bobble-heads aboard", default=False)
    # True for a former ship. Each crew has one ship that is not lost.
    lost = models.BooleanField(default=False, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["crew"], condition=models.Q(lost=False, void=False), name="one_ship_a_crew"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Loan(VoidableModel):
    crew = models.ForeignKey(Crew, models.CASCADE, related_name="loans", editable=False)
    lender = models.CharField(max_length=12, choices=build_choices(business.LENDERS))
    name = models.CharField("lender's name", max_length=MAX_NAME_LENGTH, blank=True)
    boost = models.PositiveSmallIntegerField(
        "steps of boost pending",
        default=0,
        validators=build_range_validators(0, MAX_BOOST),
        help_text="0 once the boost month's test is over.",
    )
    repayments = models.PositiveSmallIntegerField(
        "months left",
        default=business.REPAYMENT_COUNT,
        validators=build_range_validators(0, MAX_REPAYMENTS),
    )

    class Meta:
        constraints = [build_choice_constraint("loan", "lender", business.LENDERS)]
        indexes = [
            models.Index(fields=["crew", "repayments"], name="open_loans"),
            models.Index(fields=["crew", "name"], name="loans_by_lender"),
        ]

    def __str__(self) -> str:
        kind = f"{self.get_lender_display()} loan"
        return f"{kind} from {self.name}" if self.name else kind

    @property
    def terms(self) -> business.LoanTerms:
        return business.LoanTerms(self.lender, self.boost, self.repayments)
