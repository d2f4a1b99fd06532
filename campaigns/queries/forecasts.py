"""Forecasts from a crew's current state. They use no secret data."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaigns.journal.state import CrewState
from campaigns.models import Character, Job, JobStatus, World
from campaigns.queries import port
from campaigns.queries.business_options import BusinessOption, get_best_cargo_check
from rules import forecast, haggling
from rules.business import BusinessState
from rules.dice import UNSKILLED, Check, Die
from rules.haggling import SALE_ROLL
from rules.odds import rank_check
from rules.sale_odds import SaleOdds, compute_sale_odds


def forecast_business(
    state: CrewState,
    business_state: BusinessState,
    cargo_check: Check | None = None,
    months: int = max(forecast.HORIZON_MONTHS),
) -> forecast.Forecast:
    effects = state.best_officer.sheet.effects if state.best_officer else ()
    return forecast.compute_forecast(
        business_state, state.admin_die, cargo_check or get_best_cargo_check(state), months, effects
    )


def get_best_seller(state: CrewState) -> Character | None:
    return max(
        state.characters,
        key=lambda character: rank_check(state.build_check(character, SALE_ROLL)),
        default=None,
    )


def get_sale_world(state: CrewState, lot: Job) -> World | None:
    """Return the current port if `lot` can be sold there. With None, the odds assume no tax."""
    return None if state.crew.port == lot.origin else state.crew.port


def compute_lot_odds(state: CrewState, lot: Job, trader: Character | None) -> SaleOdds:
    check = state.build_check(trader, SALE_ROLL) if trader else Check("Nobody", UNSKILLED)
    buyer_check = haggling.build_buyer_check(Die.parse(lot.buyer_die), lot.buyer_wild)
    return compute_sale_odds(lot.build_deal(get_sale_world(state, lot)), check, buyer_check)


@dataclass(frozen=True)
class LotForecast:
    odds: SaleOdds
    seller: Character | None
    sells_here: bool


def forecast_lot(state: CrewState, lot: Job, trader: Character | None) -> LotForecast:
    """Return the sale odds of `lot`. For an offer, use the quantity that fits aboard."""
    max_quantity = port.get_max_quantity(state, lot) if lot.status == JobStatus.OFFERED else 0
    odds = compute_lot_odds(state, lot.copy_with_quantity(max_quantity or lot.quantity), trader)
    return LotForecast(odds, trader, get_sale_world(state, lot) is not None)


def forecast_current_state(state: CrewState) -> forecast.Forecast | None:
    """Return the forecast, or None if the crew is bankrupt or a month end is in progress."""
    if state.crew.is_bankrupt or (state.procedure and state.procedure.kind == "month_end"):
        return None
    return forecast_business(state, state.business_state)


@dataclass(frozen=True)
class SurvivalTable:
    """Survival odds at each horizon: with no action, and after each option, by its name."""

    baseline: list[float]
    odds_by_option: dict[str, list[float]]
    officer: Character | None
    cargo_check: Check


def build_survival_table(
    state: CrewState, options: Sequence[BusinessOption]
) -> SurvivalTable | None:
    def list_survival_odds(option_forecast: forecast.Forecast) -> list[float]:
        return [
            option_forecast.get_survival_probability(month) for month in forecast.HORIZON_MONTHS
        ]

    if (baseline := forecast_current_state(state)) is None:
        return None
    cargo_check = get_best_cargo_check(state)
    odds_by_option = {
        option.name: list_survival_odds(
            forecast_business(state, option.resulting_state, cargo_check)
        )
        for option in options
        if option.resulting_state
    }
    return SurvivalTable(
        list_survival_odds(baseline), odds_by_option, state.best_officer, cargo_check
    )
