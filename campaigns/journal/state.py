"""A crew's current state: lazily loaded open rows, whose count does not grow with history."""

from collections.abc import Iterable
from functools import cached_property

from campaigns.models import (
    Campaign,
    Character,
    Crew,
    Damage,
    Job,
    JobStatus,
    JournaledModel,
    Loan,
    Procedure,
    Ship,
    World,
)
from campaigns.models.procedures import Call
from rules import business
from rules.characters import OFFICER_ROLES, get_trait_key
from rules.dice import UNSKILLED, Check, Die
from rules.edges import Effect
from rules.effects import Adjustment, TraitRollRequest, build_check
from rules.errors import ActionRejectedError
from rules.month_end import build_monthly_test
from rules.odds import rank_check
from rules.space import Space

# The `CrewState` property that caches the rows of each model.
CACHED_PROPERTY_BY_MODEL: dict[type[JournaledModel], str] = {
    Ship: "ship",
    Character: "characters",
    Loan: "loans",
    Job: "jobs",
    World: "worlds",
    Damage: "unmended_damage",
}


class CrewState:
    def __init__(self, crew: Crew) -> None:
        self.crew = crew
        self.campaign: Campaign = crew.campaign

    @classmethod
    def load(cls, crew_id: int) -> CrewState:
        return cls(Crew.objects.select_related("campaign", "world", "bound_for").get(pk=crew_id))

    def invalidate_cache(self, saved_row: JournaledModel) -> None:
        """Clear the cached property for `saved_row`'s model. `Action.save_row` calls this."""
        for model, property_name in CACHED_PROPERTY_BY_MODEL.items():
            if isinstance(saved_row, model):
                self.__dict__.pop(property_name, None)

    @cached_property
    def ship(self) -> Ship:
        ship: Ship = Ship.objects.get(crew=self.crew, lost=False)
        return ship

    @cached_property
    def characters(self) -> list[Character]:
        characters = Character.objects.filter(crew=self.crew, aboard=True)
        return list(characters.select_related("player__user").order_by("pk"))

    @cached_property
    def loans(self) -> list[Loan]:
        return list(Loan.objects.filter(crew=self.crew, repayments__gt=0).order_by("pk"))

    @cached_property
    def procedure(self) -> Procedure | None:
        procedures = Procedure.objects.filter(crew=self.crew, undone_by=None)
        return procedures.select_related("member__user", "roller", "job").first()

    @cached_property
    def jobs(self) -> list[Job]:
        jobs = Job.objects.filter(crew=self.crew, status__in=[JobStatus.OFFERED, JobStatus.ABOARD])
        # With ORDER BY, the database may scan closed jobs by id instead of using `open_jobs`.
        return sorted(
            jobs.select_related("origin", "destination", "waits_at"), key=lambda job: job.pk
        )

    @cached_property
    def worlds(self) -> list[World]:
        return list(World.objects.filter(campaign=self.campaign).order_by("name"))

    @cached_property
    def unmended_damage(self) -> list[Damage]:
        return sorted(Damage.objects.filter(crew=self.crew, mended=False), key=lambda row: row.pk)

    @property
    def damage(self) -> list[Damage]:
        """Empty while bankrupt. The rows stay open, since a correction can restore the ship."""
        return [] if self.crew.is_bankrupt else self.unmended_damage

    @cached_property
    def calls(self) -> list[Call]:
        aboard_ids = {character.pk for character in self.characters}
        calls = Call.objects.filter(crew=self.crew).order_by("pk")
        return [call for call in calls if call.character_id in aboard_ids]

    def find_call(self, character: Character, trait: str) -> Call | None:
        character_calls = (call for call in self.calls if call.character_id == character.pk)
        return next((call for call in character_calls if get_trait_key(call.trait) == trait), None)

    @property
    def ship_effects(self) -> tuple[Effect, ...]:
        business_effects = (
            business.get_ship_effects(self.business_state) if self.campaign.uses_business else ()
        )
        return (*business_effects, *(damage.effect for damage in self.damage if damage.penalty))

    def build_check(
        self,
        character: Character,
        request: TraitRollRequest,
        adjustments: Iterable[Adjustment] = (),
    ) -> Check:
        return build_check(character.sheet, request, self.ship_effects, adjustments)

    @property
    def traits(self) -> dict[str, str]:
        """The name of every trait that any character aboard has, by key."""
        names = {
            key: name
            for character in self.characters
            for key, name in character.sheet.names.items()
        }
        return self.campaign.skills | dict(sorted(names.items()))

    def get_traits(self, character: Character) -> dict[str, str]:
        """Return trait names by key: the campaign's skills, then `character`'s other traits."""
        return self.campaign.skills | dict(sorted(character.sheet.names.items()))

    @property
    def offers(self) -> list[Job]:
        return [job for job in self.jobs if job.status == JobStatus.OFFERED]

    @property
    def jobs_aboard(self) -> list[Job]:
        return [job for job in self.jobs if job.status == JobStatus.ABOARD]

    @property
    def reachable_worlds(self) -> list[World]:
        """The possible destinations. A retired world needs to be a current or next stop."""
        required_worlds = {job.next_stop for job in self.jobs_aboard}
        required_worlds |= {self.crew.world, self.crew.bound_for}
        active_worlds = [
            world for world in self.worlds if not world.retired or world in required_worlds
        ]
        return [world for world in active_worlds if world != self.crew.port]

    def get_weeks_to(self, world: World) -> int:
        return self.campaign.get_travel_weeks(self.crew.world, world)

    @property
    def space(self) -> Space:
        return Space(
            hold_tons=self.ship.hold_tons,
            cabins=self.ship.cabins,
            crew_count=len(self.characters),
            doubled_up=self.crew.doubled_up,
            loaded_tons=sum(job.tons for job in self.jobs_aboard),
            passengers=sum(job.berths for job in self.jobs_aboard),
        )

    @property
    def business_state(self) -> business.BusinessState:
        return business.BusinessState(
            step=business.STEPS[self.crew.die],
            upgrades=len(self.ship.upgrades),
            loans=tuple(loan.terms for loan in self.loans),
            astrogation=self.crew.astrogation_bought,
            cargo_hold=self.crew.cargo_hold,
            switches=self.campaign.switches,
        )

    @property
    def best_officer(self) -> Character | None:
        """The officer with the best odds on the monthly test."""
        officers = [character for character in self.characters if character.role in OFFICER_ROLES]

        def rank_officer(officer: Character) -> tuple[tuple[float, float], Die]:
            sheet = officer.sheet
            check = build_check(sheet, build_monthly_test(self.business_state, sheet))
            return rank_check(check), sheet.get_die("admin")

        return max(officers, key=rank_officer, default=None)

    @property
    def admin_die(self) -> Die:
        return self.best_officer.sheet.get_die("admin") if self.best_officer else UNSKILLED

    def get_character(self, character_id: int | None) -> Character:
        for character in self.characters:
            if character.pk == character_id:
                return character
        raise ActionRejectedError(
            "That character is not on the crew list.", code="character_not_found"
        )

    def get_job(self, job_id: int | None, *statuses: JobStatus) -> Job:
        """Return the open job `job_id`. Reject it unless its status is in `statuses`."""
        job = next((job for job in self.jobs if job.pk == job_id), None)
        if job and job.status in statuses:
            return job
        if job:
            is_offered = job.status == JobStatus.OFFERED
            raise ActionRejectedError(
                "Accept that offer first." if is_offered else "That is aboard already.",
                code="job_not_accepted" if is_offered else "job_already_aboard",
            )
        raise ActionRejectedError(
            "That job is closed: it was delivered, sold, dropped or has lapsed.",
            code="job_not_found",
        )

    def require_business_economy(self) -> None:
        if not self.campaign.uses_business:
            raise ActionRejectedError(
                "This campaign does not use the Business die.", code="business_die_disabled"
            )

    def require_cash_economy(self) -> None:
        if not self.campaign.uses_cash:
            raise ActionRejectedError(
                "This campaign does not use jobs and cash.", code="cash_disabled"
            )

    def require_trade(self) -> None:
        """Reject unless cash rules are on, the crew has a ship, and no search is in progress."""
        self.require_cash_economy()
        business.require_ship(business.STEPS[self.crew.die])
        if self.crew.under_search:
            raise ActionRejectedError(
                "The ship is being searched. The GM must record the outcome first.",
                code="search_in_progress",
            )

    def require_port(self) -> None:
        self.require_trade()
        if not self.crew.port:
            raise ActionRejectedError(
                f"The ship is {self.crew.location_text}. That waits until it lands.",
                code="ship_under_way",
            )

    def require_no_procedure(self) -> None:
        if self.procedure:
            raise ActionRejectedError(
                "A roll is under way on the bridge. Finish it, or have the GM cancel it.",
                code="procedure_in_progress",
            )
