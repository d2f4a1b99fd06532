"""The month end procedure: conditions, the monthly test, speculative cargo and losses."""

from dataclasses import dataclass

from rules.business import (
    ADMIN_BONUS,
    BANKRUPT,
    LAST_CHANCE,
    LENDERS,
    LOWEST_SAFE_STEP,
    SPENDS,
    UPGRADE_BONUS,
    BusinessState,
    Lender,
    clamp_step,
    get_die_name,
    has_admin_bonus,
)
from rules.characters import OFFICER_ROLES, Sheet
from rules.dice import LADDER, Modifier, Outcome
from rules.edges import MONTHLY_TEST
from rules.effects import TraitRollRequest
from rules.formatting import format_signed
from rules.procedure import DicePrompt, LossPrompt, Replay, TraitRollPrompt

CONDITIONS_DICE = (6, 6)
FAILURE_DROP = 1
CARGO_SKILLS = ("admin", "persuasion")
CARGO_PENALTY = -2
BOBBLE_HEAD_DROP = 2


@dataclass(frozen=True)
class Conditions:
    """The business conditions for an inclusive range of 2d6 totals."""

    min_total: int
    max_total: int
    name: str
    modifier: int
    example: str


CONDITIONS = (
    Conditions(2, 2, "really bad", -2, "war, Reavers or a crash"),
    Conditions(3, 5, "bad", -1, "private trouble sours the deals"),
    Conditions(6, 8, "average", 0, "a month like any other"),
    Conditions(9, 11, "good", 1, "clear skies and nobody on your tail"),
    Conditions(12, 12, "really good", 2, "a streak too good to hold"),
)


def get_conditions(total: int) -> Conditions:
    return next(conditions for conditions in CONDITIONS if total <= conditions.max_total)


@dataclass(frozen=True)
class StepChange:
    """A change of the Business die from `start` to `step`. Each reason's value is in steps."""

    start: int
    step: int
    reasons: tuple[Modifier, ...] = ()
    # The lender that collects after a failed test, if any.
    collector: Lender | None = None

    def __str__(self) -> str:
        if self.step == BANKRUPT:
            return "The crew is bankrupt and loses the ship"
        suffix = ": last chance" if self.step == LAST_CHANCE else ""
        if self.step == self.start:
            return f"The die stays at {get_die_name(self.step)}{suffix}"
        verb = "climbs" if self.step > self.start else "falls"
        return (
            f"The die {verb} from {get_die_name(self.start)} to {get_die_name(self.step)}{suffix}"
        )

    @property
    def lines(self) -> list[str]:
        lines = [
            f"{reason.name}: {reason.value:+d} {'step' if abs(reason.value) == 1 else 'steps'}"
            for reason in self.reasons
        ]
        if self.step not in (BANKRUPT, self.start + sum(reason.value for reason in self.reasons)):
            lines.append(f"The ladder ends at {get_die_name(self.step)}")
        return [*lines, self.collector.loss_description] if self.collector else lines


def _build_step_change(
    start: int, reasons: dict[str, int], collector: Lender | None = None
) -> StepChange:
    modifiers = tuple(Modifier(name, steps) for name, steps in reasons.items() if steps)
    return StepChange(start, clamp_step(start + sum(reasons.values())), modifiers, collector)


def build_monthly_test(
    business_state: BusinessState, sheet: Sheet, conditions: Conditions | None = None
) -> TraitRollRequest:
    modifiers = []
    if conditions:
        modifiers.append(
            Modifier(f"{conditions.name.capitalize()} conditions", conditions.modifier)
        )
    if has_admin_bonus(sheet.get_die("admin"), business_state.step):
        modifiers.append(Modifier(f"Admin {sheet.get_die('admin')}", ADMIN_BONUS))
    if business_state.upgrades:
        modifiers.append(Modifier("Ship upgrades", business_state.upgrades * UPGRADE_BONUS))
    for loan in business_state.loans:
        if not loan.boost:
            lender = LENDERS[loan.lender]
            modifiers.append(Modifier(f"{lender.name} loan", lender.penalty))
    return TraitRollRequest(
        MONTHLY_TEST, tuple(modifiers), LADDER[business_state.step], "Business die"
    )


def settle_test(business_state: BusinessState, outcome: Outcome) -> StepChange:
    if outcome.success:
        return _build_step_change(
            business_state.step,
            {
                "Last chance survived": max(0, LOWEST_SAFE_STEP - business_state.step),
                "The loan's boost lapses": -business_state.lapsing_steps,
                "Raises": outcome.raises,
            },
        )
    if business_state.step == LAST_CHANCE:
        return StepChange(business_state.step, BANKRUPT)
    collects_for_whole_term = business_state.switches.loan_failure == "whole_term"
    collectors = [
        LENDERS[loan.lender]
        for loan in business_state.loans
        if loan.boost or collects_for_whole_term
    ]
    if not collectors:
        return _build_step_change(business_state.step, {"Failure": -FAILURE_DROP})
    lender = max(collectors, key=lambda collector: collector.drop)
    reasons = {f"Failure with a {lender.name.lower()} loan": -lender.drop}
    if business_state.switches.loan_boost == "strict":
        reasons["The loan's boost lapses"] = -business_state.boost
    return _build_step_change(business_state.step, reasons, lender)


def build_cargo_roll(skill: str) -> TraitRollRequest:
    return TraitRollRequest(skill, (Modifier("Speculative cargo", CARGO_PENALTY),))


def settle_cargo(business_state: BusinessState, step: int, outcome: Outcome) -> StepChange:
    if outcome.critical:
        reasons = {"No buyers for a hold of Chinese Opera bobble-heads": -BOBBLE_HEAD_DROP}
    elif outcome.success:
        reasons = {"Raises": outcome.raises}
    else:
        reasons = {"Sold at a loss": -FAILURE_DROP}
    if business_state.switches.hold_stake == "returned":
        reasons["The stake comes back"] = SPENDS["cargo_hold"].step_cost
    return _build_step_change(step, reasons)


@dataclass(frozen=True)
class TestSettled:
    change: StepChange


@dataclass(frozen=True)
class CargoSettled:
    change: StepChange
    bobble_heads: bool


@dataclass(frozen=True)
class MonthClosed:
    pass


def _describe_conditions(faces: tuple[int, ...]) -> str:
    conditions = get_conditions(sum(faces))
    return f"{conditions.name} ({format_signed(conditions.modifier)}), {conditions.example}"


def _describe_test_outcome(business_state: BusinessState, outcome: Outcome) -> str:
    change = settle_test(business_state, outcome)
    return f"{change}. {change.collector.loss_description}" if change.collector else str(change)


def run_month_end(replay: Replay, business_state: BusinessState) -> None:
    faces = replay.request_faces(
        DicePrompt("conditions", "Business conditions", CONDITIONS_DICE, _describe_conditions)
    )
    conditions = get_conditions(sum(faces))
    test_prompt = TraitRollPrompt(
        "test",
        "Monthly test",
        lambda sheet: (
            [build_monthly_test(business_state, sheet, conditions)]
            if sheet.role in OFFICER_ROLES
            else []
        ),
        lambda outcome: _describe_test_outcome(business_state, outcome),
    )
    change = settle_test(business_state, replay.request_outcome(test_prompt))
    replay.emit_consequence(TestSettled(change))
    if business_state.cargo_hold and change.step != BANKRUPT:
        cargo_prompt = TraitRollPrompt(
            "hold",
            "Hold of speculative cargo",
            lambda sheet: [build_cargo_roll(skill) for skill in CARGO_SKILLS],
            lambda outcome: str(settle_cargo(business_state, change.step, outcome)),
        )
        cargo_outcome = replay.request_outcome(cargo_prompt)
        replay.emit_consequence(
            CargoSettled(
                settle_cargo(business_state, change.step, cargo_outcome), cargo_outcome.critical
            )
        )
    if change.collector:
        replay.request_answer(LossPrompt("losses", change.collector.loss_description))
    replay.emit_consequence(MonthClosed())
