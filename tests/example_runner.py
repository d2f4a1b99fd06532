"""Run the steps of a JSON example through the actions that the views call."""

import pytest

from campaigns.actions import (
    sheets,
    undo,
)
from campaigns.models import Character, Ship, World
from rules.characters import SKILLS
from rules.edges import PRESETS
from tests.example_steps.business import BusinessSteps
from tests.example_steps.jobs import JobSteps
from tests.example_steps.money import MoneySteps
from tests.example_steps.odds import OddsSteps
from tests.example_steps.rolls import is_rejected
from tests.example_steps.voyages import VoyageSteps
from tests.game import Game


class ExampleRunner(BusinessSteps, JobSteps, MoneySteps, OddsSteps, VoyageSteps):
    """Each `do_*` method runs one step, and may return values for the step's `expect`."""

    def __init__(self, name, steps, rules=None, start=None, captain=None):
        self.set_up_crew(**start or {})
        self.set_up_captain(**captain or {})
        self.game.set_campaign(**rules or {})

    def set_up_crew(self, die="d6", upgrades=0, crew=6, cash=0, world="Ariel", doubled_up=False):
        self.game = Game(hands=[f"Hand {number}" for number in range(1, crew)])
        self.job_ids = {}
        World.objects.filter(name="Boros").update(alliance=True)
        self.game.set_crew(
            die=die, cash=cash, world=self.game.get_world(world), doubled_up=doubled_up
        )
        Ship.objects.filter(crew=self.game.crew_id).update(upgrades=["Upgrade"] * upgrades)

    def set_up_captain(
        self,
        admin=None,
        persuasion="d6",
        networking="d6",
        bennies=3,
        business_administrator=False,
        edges=(),
        wounds=0,
        fatigue=0,
    ):
        assert set(edges) <= set(PRESETS)
        skills = {"admin": admin, "persuasion": persuasion, "networking": networking}
        Character.objects.filter(crew=self.game.crew_id).update(persuasion="d6")
        self.game.set_captain(
            **{
                skill: "" if die == "persuasion" else die or "d4-2" for skill, die in skills.items()
            },
            bennies=bennies,
            edges=[*edges, *["Business Administrator"] * business_administrator],
            wounds=wounds,
            fatigue=fatigue,
        )

    def run_step(self, do, expect=None, refused=False, **arguments):
        """Run the step `do` with `arguments`, then compare each value in `expect`."""
        run_action, results = getattr(self, f"do_{do}"), {}
        if refused:
            assert is_rejected(lambda: run_action(**arguments)), (
                f"Expected do={do!r} to be rejected"
            )
        else:
            results = run_action(**arguments) or {}
            assert self.game.state.procedure is None, f"do={do!r} left a procedure open"
        results = self.get_state_values() | results
        for key, expected in (expect or {}).items():
            self.assert_value(key, results[key], expected)

    def assert_value(self, key, actual, expected):
        if key == "odds":
            expected = pytest.approx(expected, rel=0, abs=1e-6)
        assert actual == expected, f"Expected {key}={expected!r}, got {actual!r}"

    def get_state_values(self):
        state = self.game.state
        return {
            "die": state.crew.die,
            "upgrades": len(state.ship.upgrades),
            "months": state.crew.month - 1,
            "repayments": sorted(loan.repayments for loan in state.loans if not loan.boost),
            "bennies": self.game.captain.bennies,
            "crew": len(state.characters),
            "cash": state.crew.cash,
            "days": state.crew.day - 1,
            "world": state.crew.port and state.crew.port.name,
            "days_to_go": state.crew.days_to_go,
            "late": sum(bool(job.get_days_late(state.crew.day)) for job in state.jobs_aboard),
            "damage": len(state.damage),
            "purses": [character.purse for character in state.characters],
            "free_tons": state.space.free_tons,
            "free_berths": state.space.free_berths,
        }

    def do_paste(self, text):
        block = sheets.apply_stat_block(
            self.game.player, character_id=self.game.captain.pk, text=text
        )
        sheet = self.game.captain.sheet
        assert set(block.traits) <= set(sheet.dice)
        assert set(block.presets) <= {edge.name for edge in sheet.edges}
        traits = {
            key if key in SKILLS else name.lower(): str(die)
            for key, (name, die) in block.traits.items()
        }
        return {"traits": traits, "edges": block.presets}

    def do_undo(self):
        undo.undo_action(self.game.gm)
