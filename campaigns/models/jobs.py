from copy import copy

from django.core.exceptions import ValidationError
from django.db import models

from campaigns.models.base import (
    MAX_NAME_LENGTH,
    MAX_NOTE_LENGTH,
    VoidableModel,
    build_choice_constraint,
    build_choices,
    build_range_validators,
)
from campaigns.models.campaign import MAX_WEEKS, Campaign, World
from campaigns.models.crew import MAX_TONS, SKILL_DICE, Crew
from rules import haggling, money, receipts
from rules.formatting import format_count
from rules.jobs import DOSES_PER_TON, JOB_KINDS, JobKind
from rules.worlds import DAYS_PER_WEEK, REGIONS


class JobStatus(models.TextChoices):
    # Drafted by the GM, and hidden from players.
    PREPARED = "prepared"
    OFFERED = "offered"
    ABOARD = "aboard"
    DELIVERED = "delivered"
    SOLD = "sold"
    DECLINED = "declined"
    LAPSED = "lapsed"
    ABANDONED = "abandoned"
    LOST = "lost"
    SEIZED = "seized"


class Job(VoidableModel):
    """A job or a speculative lot. Both have the life cycle in `JobStatus`."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="jobs", editable=False)
    kind = models.CharField(max_length=12, choices=build_choices(JOB_KINDS), default="freight")
    status = models.CharField(max_length=10, choices=JobStatus, default=JobStatus.OFFERED)
    title = models.CharField("what it is", max_length=MAX_NAME_LENGTH)
    client = models.CharField("who offers it", max_length=MAX_NAME_LENGTH, blank=True)
    pitch = models.TextField(
        max_length=MAX_NOTE_LENGTH, blank=True, default="", help_text="What the players are told."
    )
    quantity = models.PositiveIntegerField(
        default=1, validators=build_range_validators(1, MAX_TONS)
    )
    rate = models.PositiveIntegerField(
        validators=build_range_validators(0, money.MAX_AMOUNT),
        help_text=(
            "Platinum a week for each ton or passenger. For salvage, its whole worth. "
            "For a speculative lot, what each pip of the profit die pays a ton."
        ),
    )
    # Null on a prepared job that defaults to the travel time from the world where it is offered.
    weeks = models.PositiveSmallIntegerField(
        "weeks paid for",
        default=1,
        null=True,
        blank=True,
        validators=build_range_validators(1, MAX_WEEKS),
    )
    origin = models.ForeignKey(World, models.RESTRICT, related_name="+")
    destination = models.ForeignKey(World, models.RESTRICT, null=True, blank=True, related_name="+")
    # For a prepared job, the world at which the GM is reminded to offer it.
    waits_at = models.ForeignKey(
        World, models.RESTRICT, null=True, editable=False, related_name="+"
    )
    accepted_day = models.PositiveIntegerField(
        "day it was accepted",
        null=True,
        blank=True,
        validators=build_range_validators(1, 100_000_000),
    )
    # Salvage that was found without an employer, and can be sold at any world.
    chance_find = models.BooleanField(default=False, editable=False)
    # The raises on the lead that produced it, used when rolling further kinds of doses.
    raises = models.PositiveSmallIntegerField(default=0, editable=False)
    # For a rolled job, the region in which its destination is to be chosen.
    region = models.CharField(max_length=6, choices=REGIONS, blank=True, editable=False)
    commission = models.PositiveSmallIntegerField(
        "commission in %", default=0, validators=build_range_validators(0, 100)
    )
    commission_haggled = models.BooleanField(default=False)
    price_change = models.SmallIntegerField(
        "haggled price change in %",
        null=True,
        blank=True,
        validators=build_range_validators(-100, 1000),
    )
    illegal = models.BooleanField("known to be illegal or wanted", default=False)
    dodges_tax = models.BooleanField("the employer dodges tax", default=False)
    smuggled = models.BooleanField("smuggled: no tax, and no papers", default=False)
    extra_tons = models.PositiveIntegerField(
        "hold space in tons",
        default=0,
        validators=build_range_validators(0, MAX_TONS),
        help_text="For passengers, doses and salvage. Goods by the ton take their own weight.",
    )
    doses_a_ton = models.PositiveIntegerField(
        "doses priced as one ton",
        default=DOSES_PER_TON,
        validators=build_range_validators(1, MAX_TONS),
    )
    # True until the ship first departs with it aboard. Haggling is allowed only until then.
    in_port = models.BooleanField("not yet left its first port", default=True)
    recovered = models.BooleanField("salvage recovered", default=False)
    buyer_found = models.BooleanField(default=False)
    buyer = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, default="", editable=False)
    buyer_die = models.CharField(
        "the buyer's Persuasion",
        max_length=5,
        choices=SKILL_DICE,
        default=str(haggling.DEFAULT_BUYER_DIE),
    )
    buyer_wild = models.BooleanField("the buyer is a Wild Card", default=False)
    # The revision of the event that booked its payment.
    paid_revision = models.PositiveIntegerField(null=True, editable=False)
    # [label, revision] for each roll that set its terms, for links from the receipt.
    rolls = models.JSONField(default=list, blank=True, editable=False)

    class Meta:
        constraints = [
            build_choice_constraint("job", "kind", JOB_KINDS),
            build_choice_constraint("job", "status", JobStatus.values),
        ]
        indexes = [
            models.Index(fields=["crew", "status"], name="open_jobs"),
            models.Index(fields=["crew", "client"], name="jobs_by_client"),
            models.Index(fields=["crew", "buyer"], name="jobs_by_buyer"),
        ]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if self.kind in JOB_KINDS and self.origin_id and (error := self._find_validation_error()):
            raise error

    def _find_validation_error(self) -> ValidationError | None:
        if self.is_lot and (self.destination or self.price_change is not None):
            return ValidationError(
                "A speculative lot has no destination, and no price to haggle.",
                code="lot_terms_invalid",
            )
        if self.chance_find and (self.destination or not self.recovered):
            return ValidationError(
                "A chance find is salvage that is aboard already, and has no destination.",
                code="chance_find_invalid",
            )
        if self.waits_at and self.waits_at == self.destination:
            return ValidationError(
                f"A job that waits at {self.waits_at} must go to another world.",
                code="destination_is_waiting_world",
            )
        if self.needs_destination and not self.destination and self.status == JobStatus.ABOARD:
            return ValidationError(
                "Choose the world that this job goes to.", code="destination_required"
            )
        if self.weeks is None and self.status != JobStatus.PREPARED:
            return ValidationError("Say how many weeks are paid for.", code="weeks_required")
        if self.smuggled and not self.kind_rules.taxed:
            return ValidationError(
                "Passengers and salvage pay no tax, so they cannot be smuggled.",
                code="smuggling_not_applicable",
            )
        if self.dodges_tax and self.kind != "freight":
            return ValidationError(
                "Only freight can have a tax-dodging employer.", code="tax_dodge_not_applicable"
            )
        if (self.recovered and self.kind != "salvage") or (self.buyer_found and not self.is_lot):
            return ValidationError(
                "Only salvage is recovered, and only a speculative lot has a buyer.",
                code="job_flag_not_applicable",
            )
        if self.kind == "salvage" and self.quantity != 1:
            return ValidationError(
                "Salvage has a quantity of 1. Set its worth as the rate.",
                code="salvage_quantity_invalid",
            )
        listed_price = (self.quantity or 0) * (self.rate or 0) * (self.weeks or 1)
        if listed_price > money.MAX_AMOUNT:
            return ValidationError(
                f"The listed price is {listed_price:,}p, but the limit is {money.MAX_AMOUNT:,}p.",
                code="price_limit",
            )
        if self.status in (JobStatus.OFFERED, JobStatus.ABOARD) and self.destination == self.origin:
            return ValidationError(
                f"A job from {self.origin} must go to another world.", code="destination_is_origin"
            )
        return None

    @property
    def kind_rules(self) -> JobKind:
        return JOB_KINDS[self.kind]

    @property
    def is_lot(self) -> bool:
        return self.kind_rules.speculative

    @property
    def needs_destination(self) -> bool:
        return not (self.is_lot or self.chance_find)

    @property
    def due_day(self) -> int | None:
        if self.is_lot or self.kind == "salvage" or not (self.accepted_day and self.weeks):
            return None
        return self.accepted_day + self.weeks * DAYS_PER_WEEK

    def get_days_late(self, day: int) -> int:
        return max(0, day - (self.due_day or day))

    @property
    def quantity_text(self) -> str:
        """The quantity and its unit, as display text."""
        if self.chance_find:
            return "A chance find"
        return (
            "Salvage"
            if self.kind == "salvage"
            else format_count(self.quantity, self.kind_rules.unit)
        )

    @property
    def route_text(self) -> str:
        if self.destination and self.kind == "salvage":
            return f"Salvage to fetch from {self.destination} and bring back"
        return (
            f"{self.quantity_text} for {self.destination}"
            if self.destination
            else self.quantity_text
        )

    @property
    def tons(self) -> int:
        return self.quantity if self.kind_rules.unit == "ton" else self.extra_tons

    @property
    def berths(self) -> int:
        return self.quantity if self.kind == "second_class" else 0

    @property
    def next_stop(self) -> World | None:
        return self.origin if self.recovered and not self.chance_find else self.destination

    @property
    def violation_text(self) -> str:
        """The violations that a patrol's search would find, or an empty string."""
        if self.kind == "salvage" and not self.recovered:
            return ""
        violations = {"illegal": self.illegal, "no papers": self.smuggled or self.dodges_tax}
        return " and ".join(violation for violation, applies in violations.items() if applies)

    def get_travel_weeks(self, campaign: Campaign) -> int:
        return campaign.get_travel_weeks(self.origin, self.destination or self.origin)

    def set_default_weeks(self, campaign: Campaign) -> None:
        if self.weeks is None:
            self.weeks = self.get_travel_weeks(campaign)

    def copy_with_quantity(self, quantity: int) -> Job:
        """Return an unsaved copy with `quantity`, and `extra_tons` scaled to it, rounded up."""
        partial_job = copy(self)
        partial_job.quantity, partial_job.extra_tons = (
            quantity,
            -(-self.extra_tons * quantity // self.quantity),
        )
        return partial_job

    def build_deal(self, sold_at: World | None = None) -> receipts.Deal:
        """Return the terms from which a receipt is computed. `sold_at` replaces `destination`."""
        endpoints = (self.origin, sold_at or self.destination)
        return receipts.Deal(
            self.kind,
            self.quantity,
            self.rate,
            self.weeks or 1,
            self.commission,
            self.price_change or 0,
            self.illegal,
            self.dodges_tax,
            self.smuggled,
            tuple(world.name for world in endpoints if world and world.alliance),
            self.doses_a_ton,
        )

    @property
    def receipt(self) -> receipts.Receipt:
        return receipts.build_job_receipt(self.build_deal())


class CargoLot(Job):
    """An admin-site proxy for the speculative kinds of job."""

    class Meta:
        proxy = True
