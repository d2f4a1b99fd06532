"""Example steps that compute probabilities."""

from dataclasses import astuple

from campaigns.models import Job
from campaigns.queries import forecasts
from rules import odds
from rules.business import STEPS
from rules.characters import get_trait_key
from rules.dice import Check, Die, Modifier
from rules.effects import TraitRollRequest
from rules.jobs import JOB_KINDS
from rules.month_end import build_cargo_roll
from tests.example_steps.rolls import RollSteps


class OddsSteps(RollSteps):
    def do_roll_odds(self, die, modifier=0, wild=True):
        check = Check("Trait", Die.parse(die), (Modifier("Example", modifier),), 6 if wild else 0)
        return self.get_odds_values(check)

    def do_skill_odds(self, skill, using=(), modifier=0, die=None):
        request = TraitRollRequest(get_trait_key(skill), die=die and Die.parse(die))
        adjustments = self.build_adjustments(using, modifier)
        return self.get_odds_values(
            self.game.state.build_check(self.game.captain, request, adjustments)
        )

    def do_sale_odds(self, buyer="d6", buyer_wild=False):
        state = self.game.state
        lot = Job(kind="tons", rate=JOB_KINDS["tons"].rate, origin=state.crew.world, smuggled=True)
        lot.buyer_die, lot.buyer_wild = buyer, buyer_wild
        sale_odds = forecasts.compute_lot_odds(state, lot, self.game.captain)
        return {"odds": {"loss": sale_odds.loss_probability, "gross_per_ton": sale_odds.mean}}

    def do_forecast(self, months, cargo_skill="persuasion"):
        state = self.game.state
        cargo_check = state.build_check(self.game.captain, build_cargo_roll(cargo_skill))
        forecast = forecasts.forecast_business(state, state.business_state, cargo_check, months)
        distribution = forecast.months[months]
        return {"odds": {die: distribution.get(step, 0) for die, step in STEPS.items()}}

    def get_odds_values(self, check):
        roll_odds = odds.compute_roll_odds(check)
        names = ("critical failure", "failure", "success", "raise")
        return {"odds": dict(zip(names, astuple(roll_odds), strict=True))}
