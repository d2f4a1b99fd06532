"""The Business die, spends and loans. A `step` is an index into `LADDER`, or `BANKRUPT`."""

from dataclasses import dataclass, replace
from typing import Literal

from rules.dice import LADDER, Die
from rules.edges import Effect
from rules.errors import ActionRejectedError, check_invariant
from rules.formatting import format_count

LAST_CHANCE = 0
LOWEST_SAFE_STEP = 1
STARTING_STEP = LADDER.index(Die(6))
MAX_STEP = len(LADDER) - 1
BANKRUPT = -1

ADMIN_BONUS = 1
UPGRADE_BONUS = 1
ASTROGATION_BONUS = 2
LAST_CHANCE_PENALTY = -2
LAST_CHANCE_SKILLS = ("gunnery", "repair", "astrogation", "piloting")
REPAYMENT_COUNT = 6

STEPS = {"bankrupt": BANKRUPT} | {str(die): step for step, die in enumerate(LADDER)}


def get_die_name(step: int) -> str:
    return "bankrupt" if step == BANKRUPT else str(LADDER[step])


def clamp_step(step: int) -> int:
    return max(LAST_CHANCE, min(MAX_STEP, step))


@dataclass(frozen=True)
class Switches:
    """A campaign's choice for each ambiguous rule. `SWITCH_CHOICES` describes the values."""

    loan_boost: Literal["one_month", "strict", "kept"] = "one_month"
    loan_failure: Literal["boost_month", "whole_term"] = "boost_month"
    hold_stake: Literal["spent", "returned"] = "spent"


# The label of each `Switches` value, with the default first.
SWITCH_CHOICES = {
    "loan_boost": {
        "one_month": "Lapses after a month; a failure's drop covers it",
        "strict": "Lapses after a month, on top of a failure's drop",
        "kept": "Never lapses",
    },
    "loan_failure": {
        "boost_month": "Costs the lender's drop in the boost month only",
        "whole_term": "Costs the largest drop while any loan is open",
    },
    "hold_stake": {
        "spent": "The step paid is gone",
        "returned": "The step paid comes back with the cargo roll",
    },
}


@dataclass(frozen=True)
class Spend:
    name: str
    step_cost: int
    description: str


SPENDS = {
    "upgrade": Spend("Upgrade the ship", 1, f"{UPGRADE_BONUS:+d} on every later monthly test"),
    "astrogation": Spend(
        "Astrogation", 1, f"{ASTROGATION_BONUS:+d} on Astrogation rolls until month end"
    ),
    "hire": Spend("A new hand, or gear for one", 1, "A hire joins the crew list"),
    "minor_repairs": Spend("Minor repairs", 1, "All minor damage is mended"),
    "major_repairs": Spend("Major repairs", 2, "All damage is mended"),
    "cargo_hold": Spend("A hold of speculative cargo", 1, "Rolled after this month's test"),
}


@dataclass(frozen=True)
class Lender:
    name: str
    # Steps gained on signing.
    boost: int
    # The modifier on each monthly test during repayment.
    penalty: int
    # Steps lost when the lender collects after a failed test.
    drop: int
    # A description of what the lender collects.
    loss_description: str


LENDERS = {
    "legitimate": Lender("Legitimate", 1, -1, 2, "Equipment and personnel are lost"),
    "nefarious": Lender(
        "Nefarious", 2, -2, 3, "Equipment and personnel are lost, and someone likely gets hurt"
    ),
}


@dataclass(frozen=True)
class LoanTerms:
    """The state of one open loan."""

    lender: str
    # Steps gained on signing. Reset to 0 at the first month end.
    boost: int
    # Monthly repayments remaining.
    repayments: int = REPAYMENT_COUNT

    def __post_init__(self) -> None:
        check_invariant(self.lender in LENDERS, f"Unknown lender={self.lender!r}")

    def advance_month(self) -> LoanTerms:
        """Return the terms after a month end. The boost month does not count as a repayment."""
        if self.boost:
            return replace(self, boost=0)
        return replace(self, repayments=self.repayments - 1)


def validate_loan_terms(terms: LoanTerms, previous: LoanTerms | None = None) -> None:
    """Reject GM-entered `terms` that exceed the limits.

    Values in `previous`, the terms before the edit, stay valid even if the rules have changed.
    """
    lender = LENDERS[terms.lender]
    previous = previous or LoanTerms(terms.lender, boost=0, repayments=0)
    if terms.boost > max(lender.boost, previous.boost if previous.lender == terms.lender else 0):
        raise ActionRejectedError(
            f"Steps of boost pending is {terms.boost}, but a {lender.name.lower()} loan "
            f"boosts by {lender.boost} at most.",
            code="loan_boost_limit",
        )
    if terms.repayments > max(REPAYMENT_COUNT, previous.repayments):
        raise ActionRejectedError(
            f"Months left is {terms.repayments}, but a loan runs for {REPAYMENT_COUNT} at most.",
            code="loan_term_limit",
        )
    if terms.boost and terms.repayments not in (
        REPAYMENT_COUNT,
        previous.repayments if previous.boost else None,
    ):
        raise ActionRejectedError(
            f"Months left is {terms.repayments}, but a loan in its boost month has all "
            f"{REPAYMENT_COUNT}.",
            code="loan_boost_term",
        )


@dataclass(frozen=True)
class BusinessState:
    """The crew state that the Business rules read."""

    step: int = STARTING_STEP
    upgrades: int = 0
    loans: tuple[LoanTerms, ...] = ()
    # Whether each of these two spends was bought this month.
    astrogation: bool = False
    cargo_hold: bool = False
    switches: Switches = Switches()

    def __post_init__(self) -> None:
        check_invariant(
            BANKRUPT <= self.step <= MAX_STEP, f"step={self.step} is outside {BANKRUPT}..{MAX_STEP}"
        )

    @property
    def boost(self) -> int:
        return sum(loan.boost for loan in self.loans)

    @property
    def lapsing_steps(self) -> int:
        """The count of loan boost steps that expire at this month end."""
        return 0 if self.switches.loan_boost == "kept" else self.boost

    def advance_month(self, step: int) -> BusinessState:
        """Return next month's state at `step`, without monthly spends or repaid loans."""
        loans = tuple(loan.advance_month() for loan in self.loans)
        open_loans = tuple(loan for loan in loans if loan.repayments)
        return BusinessState(step, self.upgrades, open_loans, switches=self.switches)


def require_ship(step: int) -> None:
    if step == BANKRUPT:
        raise ActionRejectedError(
            "The crew is bankrupt. The GM must give it a new ship first.", code="crew_bankrupt"
        )


def _require_spending_allowed(business_state: BusinessState) -> None:
    require_ship(business_state.step)
    if business_state.step == LAST_CHANCE:
        raise ActionRejectedError(
            "At last chance there is no spending or borrowing. Pass the test first.",
            code="last_chance",
        )


def apply_spend(business_state: BusinessState, spend_key: str) -> BusinessState:
    _require_spending_allowed(business_state)
    step_cost = SPENDS[spend_key].step_cost
    if (spend_key == "astrogation" and business_state.astrogation) or (
        spend_key == "cargo_hold" and business_state.cargo_hold
    ):
        raise ActionRejectedError(
            "Already bought this month. It can be bought again after month end.",
            code="already_bought",
        )
    if step_cost > business_state.step:
        raise ActionRejectedError(
            f"That costs {format_count(step_cost, 'step')}, so it needs a "
            f"{get_die_name(step_cost)} or better, "
            f"but the Business die is {get_die_name(business_state.step)}.",
            code="die_too_low",
        )
    return replace(
        business_state,
        step=business_state.step - step_cost,
        upgrades=business_state.upgrades + (spend_key == "upgrade"),
        astrogation=business_state.astrogation or spend_key == "astrogation",
        cargo_hold=business_state.cargo_hold or spend_key == "cargo_hold",
    )


def apply_loan(business_state: BusinessState, lender: str) -> BusinessState:
    _require_spending_allowed(business_state)
    if business_state.boost:
        raise ActionRejectedError(
            "One new loan a month. The next can be taken after month end.",
            code="monthly_loan_limit",
        )
    if business_state.step == MAX_STEP:
        raise ActionRejectedError(
            f"The die is at {get_die_name(MAX_STEP)}, so a loan has nothing to add.",
            code="die_at_maximum",
        )
    step = clamp_step(business_state.step + LENDERS[lender].boost)
    return replace(
        business_state,
        step=step,
        loans=(*business_state.loans, LoanTerms(lender, step - business_state.step)),
    )


def has_admin_bonus(admin_die: Die, step: int) -> bool:
    return admin_die > LADDER[step]


def get_ship_effects(business_state: BusinessState) -> tuple[Effect, ...]:
    effects = []
    if business_state.step == LAST_CHANCE:
        effects.append(Effect("Last chance", LAST_CHANCE_SKILLS, LAST_CHANCE_PENALTY))
    if business_state.astrogation:
        effects.append(Effect("Astrogation spend", ("astrogation",), ASTROGATION_BONUS))
    return tuple(effects)
