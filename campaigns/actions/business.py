"""Spends, loans and new ships."""

from campaigns.actions.damage import repair_all
from campaigns.actions.voyages import leave_port
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.journal.contact_sync import sync_contacts
from campaigns.models import Character, EventDetail, JobStatus, Loan, Ship, Topic
from campaigns.queries.port import describe_ship_losses, list_repaired_damage
from rules import business
from rules.errors import ActionRejectedError
from rules.formatting import append_reason, format_count
from rules.jobs import SEARCHES_PER_LANDING


def _require_business_action(action: Action) -> business.BusinessState:
    action.require_money_permission()
    action.state.require_business_economy()
    action.state.require_no_procedure()
    return action.state.business_state


def spend_steps(
    access: CrewAccess,
    *,
    spend_key: str,
    story: str = "",
    gear: bool = False,
    confirmed: bool = False,
) -> None:
    """Pay for `spend_key` with Business die steps.

    `story` names the upgrade, hire or damage. With `gear`, a "hire" adds no character.
    """
    with begin_action(access) as action:
        new_state = business.apply_spend(_require_business_action(action), spend_key)
        if new_state.step == business.LAST_CHANCE and not confirmed:
            raise ActionRejectedError(
                "This lands on last chance. Tick the box to confirm it.",
                code="confirmation_required",
            )
        spend = business.SPENDS[spend_key]
        name, effect = spend.name.lower(), spend.description
        if spend_key == "upgrade":
            name, ship = "an upgrade", action.state.ship
            action.update_row(
                ship, upgrades=[*ship.upgrades, story or f"Bought in month {action.crew.month}"]
            )
        elif spend_key == "hire" and gear:
            name, effect = "gear", "Nobody joins the crew list"
        elif spend_key == "hire":
            name = "a new hand"
            action.save_row(Character(crew=action.crew, name=story or "New hand"))
        action.update_row(
            action.crew,
            die=business.get_die_name(new_state.step),
            astrogation_bought=new_state.astrogation,
            cargo_hold=new_state.cargo_hold,
        )
        text = f"The crew pays for {name}"
        repair_lines = repair_all(action, list_repaired_damage(action.state, spend_key))
        lines = (f"Costs {format_count(spend.step_cost, 'step')}", *(repair_lines or [effect]))
        action.log_event(Topic.SPEND, append_reason(text, story), EventDetail(lines=lines))


def take_loan(access: CrewAccess, *, lender: str, name: str = "") -> None:
    with begin_action(access) as action:
        new_state = business.apply_loan(_require_business_action(action), lender)
        loan = Loan(crew=action.crew, lender=lender, name=name, boost=new_state.boost)
        action.save_row(loan)
        sync_contacts(action, loan)
        action.update_row(action.crew, die=business.get_die_name(new_state.step))
        lines = (
            f"Boosts the die by {format_count(loan.boost, 'step')}",
            f"{business.LENDERS[lender].penalty} on the {loan.repayments} tests after this month's",
        )
        action.log_event(Topic.LOAN, f"{loan} is signed.", EventDetail(lines=lines))


def give_new_ship(access: CrewAccess, *, name: str) -> None:
    with begin_action(access) as action:
        action.require_gm("give the crew a new ship")
        action.state.require_no_procedure()
        if not action.crew.is_bankrupt:
            raise ActionRejectedError(
                "Only a bankrupt crew gets a new ship.", code="crew_not_bankrupt"
            )
        old_ship = action.state.ship
        lines = (f"{old_ship} is gone", *describe_ship_losses(action.state))
        action.update_row(old_ship, lost=True)
        action.save_row(Ship(crew=action.crew, name=name))
        for loan in action.state.loans:
            action.update_row(loan, boost=0, repayments=0)
        leave_port(action)
        repair_all(action, action.state.unmended_damage)
        for job in action.state.jobs_aboard:
            action.update_row(job, status=JobStatus.LOST)
        action.update_row(
            action.crew,
            die=business.get_die_name(business.STARTING_STEP),
            astrogation_bought=False,
            cargo_hold=False,
            under_search=False,
            searches=SEARCHES_PER_LANDING,
        )
        action.log_event(
            Topic.CREW, f"The crew takes on a new ship, {name}.", EventDetail(lines=lines)
        )
