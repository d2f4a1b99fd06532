"""Run random actions against a crew, weighted to approximate real play."""

import random
from contextlib import suppress
from unittest.mock import patch

from campaigns.actions import (
    business,
    calls,
    cash,
    characters,
    contacts,
    damage,
    free_rolls,
    jobs,
    prepared_jobs,
    procedures,
    purses,
    secrets,
    ships,
    support_rolls,
    undo,
    voyages,
    worlds,
)
from campaigns.journal.state import CrewState
from campaigns.models import Contact, Job
from campaigns.procedures import prompts
from campaigns.procedures.amendments import Reroll
from campaigns.procedures.haggling import DEAL_KINDS
from campaigns.procedures.runner import RollAttempt
from campaigns.queries import history, port
from rules.business import LENDERS, SPENDS
from rules.damage import DAMAGE_GRADES
from rules.dice import Check, Die, Modifier
from rules.edges import PRESETS
from rules.effects import Adjustment
from rules.errors import ActionRejectedError

BONUS_ADJUSTMENT = Adjustment(Modifier("A kind word", 1, "situation"))


class RandomPlayer:
    """Each `generate_*_actions` method yields `(weight, callable)` pairs for the given state."""

    def __init__(self, gm, seed, *, between_sessions=False):
        self.gm, self.random = gm, random.Random(seed)
        self.between_sessions = between_sessions

    def take_action(self):
        """Run one weighted random action, and suppress `ActionRejectedError`."""
        state = CrewState.load(self.gm.crew_id)
        weighted_actions = (
            self.generate_procedure_actions(state)
            if state.procedure
            else self.generate_idle_actions(state)
        )
        if self.between_sessions:
            weighted_actions = self.generate_preparation_actions(state)
        weights, actions = zip(*weighted_actions, *self.generate_common_actions(state), strict=True)
        seeded_dice = patch(
            "campaigns.procedures.dice.generate_face", lambda sides: self.random.randint(1, sides)
        )
        with seeded_dice, suppress(ActionRejectedError):
            self.random.choices(actions, weights)[0]()

    def generate_common_actions(self, state):
        gm, choose = self.gm, self.random.choice
        character_id = choose(state.characters).pk
        amount = self.random.randint(1, 300)
        check = Check(choose(["Piloting", "Repair", "Notice"]), Die(8))
        parts = {character.pk: choose([1, 2]) for character in state.characters}
        yield 4, lambda: free_rolls.roll_trait(gm, check=check, character_id=character_id)
        yield 0.5, lambda: calls.call_for_roll(gm, character_ids=[character_id], trait=check.label)
        for call in state.calls:
            yield 2, lambda call=call: calls.answer_call(gm, call_id=call.pk, attempt=RollAttempt())
        sheet_values = {
            "edges": self.random.sample(sorted(PRESETS), 4),
            "wounds": choose([0, 0, 1]),
        }
        yield (
            0.3,
            lambda: characters.edit_character(gm, character_id=character_id, values=sheet_values),
        )
        yield 1, lambda: characters.give_benny(gm, character_id=character_id)
        yield 3, lambda: cash.book_entry(gm, kind="fuel", amount=-amount, why="Fuel cells")
        yield 0.3, lambda: cash.pay_shares(gm, amount=amount, parts=parts)
        yield (
            0.6,
            lambda: purses.book_purse_entry(
                gm, character_id=character_id, amount=choose([amount, amount, -amount])
            ),
        )
        yield (
            0.6,
            lambda: purses.transfer_money(
                gm, character_id=character_id, to=choose([None, *parts]), amount=amount // 9 + 1
            ),
        )
        if contact_ids := list(
            Contact.objects.filter(crew=state.crew).order_by("-pk").values_list("pk", flat=True)[:5]
        ):
            yield (
                0.2,
                lambda: contacts.merge_contacts(
                    gm, contact_id=choose(contact_ids), into=choose(contact_ids)
                ),
            )
            yield (
                0.1,
                lambda: contacts.record_favour(
                    gm, contact_id=choose(contact_ids), crew_owes=True, what="Bail"
                ),
            )
        yield 0.7, lambda: undo.undo_action(gm)
        if history.get_next_redo(state.campaign.pk, state.crew.pk):
            yield 30, lambda: undo.redo_action(gm)

    def generate_preparation_actions(self, state):
        gm, choose, name = self.gm, self.random.choice, f"宁静 {self.random.randint(1, 999)}"
        job_values = {
            "title": name,
            "quantity": 5,
            "rate": None,
            "destination": choose(state.worlds[-2:]),
        }
        prepared = Job.objects.filter(crew=state.crew, status="prepared").order_by("pk")
        yield 8, lambda: worlds.save_world(gm, values={"name": name, "region": "rim"})
        yield 8, lambda: undo.undo_action(gm, campaign_wide=True)
        yield 8, lambda: undo.undo_action(gm)
        yield 4, lambda: (undo.undo_action(gm), undo.redo_action(gm))
        yield 4, lambda: characters.add_character(gm, values={"name": name})
        yield 4, lambda: business.spend_steps(gm, spend_key="hire", story=name)
        yield 8, lambda: prepared_jobs.save_job(gm, values=job_values)
        yield 8, lambda: secrets.write_note(gm, text=f'"{name}"\n' * 100)
        for job_id in [job.pk for job in prepared]:
            yield (
                2,
                lambda job_id=job_id: prepared_jobs.save_job(gm, values=job_values, job_id=job_id),
            )
            yield 3, lambda job_id=job_id: prepared_jobs.offer_job(gm, job_id=job_id)
            yield 2, lambda job_id=job_id: prepared_jobs.discard_job(gm, job_id=job_id)
            yield 2, lambda job_id=job_id: secrets.write_note(gm, text=name, job_id=job_id)

    def generate_procedure_actions(self, state):
        gm, question_number = self.gm, state.crew.question_number
        prompt = prompts.OpenPrompt(state, state.procedure)
        yield 1, lambda: undo.cancel_procedure(gm, question_number=question_number)
        if prompt.roll:
            yield 60, lambda: procedures.keep_result(gm, question_number=question_number)
            yield (
                15,
                lambda: procedures.amend_roll(
                    gm, question_number=question_number, amendment=Reroll()
                ),
            )
            yield (
                10,
                lambda: procedures.amend_roll(
                    gm, question_number=question_number, amendment=Reroll(free=True)
                ),
            )
            yield (
                3,
                lambda: procedures.amend_roll(
                    gm, question_number=question_number, amendment=BONUS_ADJUSTMENT
                ),
            )
        elif prompt.support_request and prompt.support_request.available_helpers:
            support_arguments = {
                "roll": prompt.support_request.roll_id,
                "character_id": prompt.support_request.available_helpers[0].pk,
            }
            yield (
                60,
                lambda: support_rolls.roll_support(gm, **support_arguments, trait="persuasion"),
            )
        elif prompt.is_loss_prompt:
            yield (
                60,
                lambda: procedures.record_losses(gm, question_number=question_number, upgrades=[0]),
            )
        else:
            yield (
                60,
                lambda: procedures.roll_dice(
                    gm, question_number=question_number, attempt=RollAttempt()
                ),
            )
            yield (
                20,
                lambda: procedures.roll_dice(
                    gm, question_number=question_number, attempt=RollAttempt(), purpose="help"
                ),
            )

    def generate_idle_actions(self, state):
        gm, choose = self.gm, self.random.choice

        def build_start_action(kind, job_id=None):
            question_number = state.crew.question_number
            return lambda: procedures.start_procedure(
                gm, kind=kind, job_id=job_id, question_number=question_number, attempt=RollAttempt()
            )

        if state.crew.is_bankrupt:
            yield 60, lambda: business.give_new_ship(gm, name="Another Wind")
        if state.crew.under_search:
            seized = [job.pk for job in state.jobs_aboard if job.violation_text]
            yield 60, lambda: ships.end_patrol(gm, outcome="arrest", seized=seized, fine=50)
        yield 30 if state.crew.is_month_end_due else 0.3, build_start_action("month_end")
        yield (
            0.7,
            lambda: business.spend_steps(
                gm, spend_key=choose(list(SPENDS)), gear=choose([0, 1, 1, 1])
            ),
        )
        yield 0.3, lambda: business.take_loan(gm, lender=choose(list(LENDERS)))
        yield 0.2, lambda: ships.call_patrol(gm)
        yield 0.3, lambda: ships.set_doubled_up(gm, doubled_up=not state.crew.doubled_up)
        for kind, weight in {
            "network": 20,
            "roll_job": 30,
            "roll_tons": 3,
            "roll_doses": 1,
        }.items():
            if prompts.preview_first_prompt(state, kind):
                yield weight, build_start_action(kind)
        for job in state.offers:
            quantity = choose([None, port.get_max_quantity(state, job)])
            terms = {"illegal": choose([False, False, True])}
            yield (
                30,
                lambda job=job, quantity=quantity, terms=terms: jobs.accept_offer(
                    gm, job_id=job.pk, quantity=quantity, terms=terms
                ),
            )
            yield 3, lambda job=job: jobs.decline_offer(gm, job_id=job.pk)
            yield 1, lambda job=job: jobs.set_favoured_offer(gm, job_id=job.pk, favoured=True)
        for job in state.jobs:
            yield 0.1, lambda job=job: jobs.close_unpaid_job(gm, job_id=job.pk, fate="lost")
            yield from (
                (15, build_start_action(kind, job.pk))
                for kind in DEAL_KINDS
                if prompts.preview_first_prompt(state, kind, job.pk)
            )
        for job in port.list_recoverable_jobs(state):
            yield 60, lambda job=job: jobs.recover_salvage(gm, job_id=job.pk)
        if port.list_due_jobs(state):
            yield 60, lambda: jobs.deliver_jobs(gm)
        stops = [
            world for world in port.group_jobs_by_stop(state) if world
        ] or state.reachable_worlds
        if state.crew.port:
            yield 2, lambda: voyages.fly_ship(gm, world_id=choose(stops).pk)
            yield 5, lambda: voyages.depart_port(gm, world_id=choose(stops).pk)
        else:
            yield 20, lambda: voyages.land_ship(gm)
            yield 20, lambda: voyages.pass_days(gm, days=choose([1, 3, 9]))
            yield (
                3,
                lambda: voyages.divert_ship(
                    gm, world_id=choose(state.reachable_worlds).pk, days=choose([2, 5])
                ),
            )
            yield 1, lambda: jobs.add_chance_find(gm, title="A crate", rate=200)
        yield (
            2,
            lambda: damage.record_damage(
                gm, grade=choose(list(DAMAGE_GRADES)), skills=["repair"], penalty=-1
            ),
        )
        for damage_row in state.damage:
            yield 1, lambda damage_id=damage_row.pk: damage.repair_for_free(gm, damage_id=damage_id)
        if state.ship.bobble_heads:
            yield 1, lambda: damage.dump_bobble_heads(gm)
