"""Preconditions and consequence handlers for the month end."""

from campaigns.journal.action import Action
from campaigns.journal.state import CrewState
from campaigns.models import EventDetail, Job, Procedure, Topic
from campaigns.procedures.kind import ProcedureKind, apply_consequence
from campaigns.queries.port import describe_ship_losses
from rules import business, month_end
from rules.errors import ActionRejectedError


def _get_month_end_facts(state: CrewState, job: Job | None) -> business.BusinessState:
    state.require_business_economy()
    business.require_ship(state.business_state.step)
    if state.best_officer is None:
        raise ActionRejectedError(
            "The captain or the business manager makes the test. Name one under Crew.",
            code="business_roller_required",
        )
    return state.business_state


MONTH_END = ProcedureKind(
    "Month end",
    Topic.MONTH,
    month_end.run_month_end,
    business.BusinessState,
    _get_month_end_facts,
    gm_only=True,
)


def _apply_step_change(
    action: Action, heading: str, step_change: month_end.StepChange, *notes: str
) -> None:
    action.update_row(action.crew, die=business.get_die_name(step_change.step))
    action.log_event(
        Topic.MONTH, f"{heading}. {step_change}.", EventDetail(lines=(*step_change.lines, *notes))
    )


@apply_consequence.register
def _apply_test_result(
    consequence: month_end.TestSettled, action: Action, procedure: Procedure
) -> None:
    is_bankrupt = consequence.change.step == business.BANKRUPT
    loss_lines = describe_ship_losses(action.state) if is_bankrupt else []
    for loan in action.state.loans:
        terms = loan.terms.advance_month()
        action.update_row(loan, boost=terms.boost, repayments=terms.repayments)
        if not (terms.repayments or is_bankrupt):
            action.log_event(Topic.LOAN, f"{loan} is paid off.")
    _apply_step_change(
        action, f"Month {action.crew.month}'s test is settled", consequence.change, *loss_lines
    )


@apply_consequence.register
def _apply_cargo_result(
    consequence: month_end.CargoSettled, action: Action, procedure: Procedure
) -> None:
    action.update_row(action.crew, cargo_hold=False)
    if consequence.bobble_heads:
        action.update_row(action.state.ship, bobble_heads=True)
    _apply_step_change(action, "The hold of speculative cargo is settled", consequence.change)


@apply_consequence.register
def _apply_month_closed(
    consequence: month_end.MonthClosed, action: Action, procedure: Procedure
) -> None:
    advance_month(action)


def advance_month(action: Action) -> None:
    crew = action.crew
    action.update_row(
        crew, month=crew.month + 1, month_began=crew.day, astrogation_bought=False, cargo_hold=False
    )
