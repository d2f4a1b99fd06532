"""Describe the effects of a spend or a loan before it is confirmed."""

from rules import month_end
from rules.business import (
    LAST_CHANCE,
    LENDERS,
    REPAYMENT_COUNT,
    SPENDS,
    BusinessState,
    get_die_name,
    has_admin_bonus,
)
from rules.characters import SKILLS
from rules.dice import DEFAULT_TARGET, Die, evaluate_total
from rules.formatting import format_count

SUCCESS, FAILURE = evaluate_total(DEFAULT_TARGET), evaluate_total(DEFAULT_TARGET - 1)


def describe_loan(lender: str, before: BusinessState, after: BusinessState | None) -> str:
    terms = LENDERS[lender]
    boost = format_count(after.boost if after else terms.boost, "step")
    effect = f"Up {boost} now, then {terms.penalty} on {REPAYMENT_COUNT} monthly tests"
    if before.switches.loan_failure == "whole_term":
        return f"{effect}. The lender collects on any failure until it is paid off"
    return effect


def describe_spend(spend_key: str, before: BusinessState) -> str:
    if spend_key != "cargo_hold":
        return SPENDS[spend_key].description
    skills = " or ".join(SKILLS[skill] for skill in month_end.CARGO_SKILLS)
    effect = (
        f"After this month's test, roll {skills} at {month_end.CARGO_PENALTY}. Each raise lifts "
        f"the die a step. A failure costs {format_count(month_end.FAILURE_DROP, 'step')} more, and "
        f"double 1s cost {month_end.BOBBLE_HEAD_DROP}"
    )
    is_stake_returned = before.switches.hold_stake == "returned"
    return (
        f"{effect}. The step paid {'comes back with the roll' if is_stake_returned else 'is gone'}"
    )


def list_warnings(before: BusinessState, after: BusinessState, admin_die: Die) -> list[str]:
    """Return a warning for each side effect of changing the state from `before` to `after`."""
    warnings = []
    if has_admin_bonus(admin_die, before.step) and not has_admin_bonus(admin_die, after.step):
        warnings.append(
            f"The Admin bonus is lost: Knowledge (Admin) {admin_die} is not higher than "
            f"{get_die_name(after.step)}."
        )
    if after.lapsing_steps:
        die_name = get_die_name(month_end.settle_test(after, SUCCESS).step)
        warnings.append(
            f"The loan's boost of {format_count(after.lapsing_steps, 'step')} lapses at month "
            f"end, spent or not. A plain success then leaves {die_name}."
        )
    if (failure_change := month_end.settle_test(after, FAILURE)).collector:
        die_name = (
            "last chance"
            if failure_change.step == LAST_CHANCE
            else get_die_name(failure_change.step)
        )
        warnings.append(
            f"Fail this month's test and the die drops "
            f"{format_count(failure_change.start - failure_change.step, 'step')}, to {die_name}. "
            f"{failure_change.collector.loss_description}."
        )
    if after.step == LAST_CHANCE:
        warnings.append("This lands on last chance: fail the next test and the ship is lost.")
    return warnings
