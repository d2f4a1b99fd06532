"""Example steps for finding, accepting, delivering and selling jobs and lots."""

from functools import partial

from campaigns.actions import (
    jobs,
    procedures,
)
from tests.example_steps.rolls import RollSteps


class JobSteps(RollSteps):
    def do_network(self, roll=(), **options):
        return self.start_with_trait_roll("network", roll, **options)

    def do_roll_job(self, id=None, d3=None, d4=None, dice=()):
        self.game.start_procedure("roll_job", d3 and f"{d3}/{d4}", self.game.player)
        if dice:
            self.game.roll_dice("/".join(map(str, dice)))
        return self.register_latest_offer(id)

    def do_roll_cargo(self, id=None, unit="tons", d10=""):
        self.game.start_procedure(f"roll_{unit}", str(d10), self.game.player)
        return self.register_latest_offer(id)

    def do_accept(
        self,
        id,
        to=None,
        weeks=None,
        quantity=None,
        worth=None,
        illegal=None,
        smuggled=None,
        employer_dodges_tax=None,
    ):
        all_terms = {
            "destination": to and self.game.get_world(to),
            "weeks": weeks,
            "rate": worth,
            "illegal": illegal,
            "smuggled": smuggled,
            "dodges_tax": employer_dodges_tax,
        }
        terms = {name: value for name, value in all_terms.items() if value is not None}
        jobs.accept_offer(self.game.gm, job_id=self.job_ids[id], quantity=quantity, terms=terms)

    def do_decline(self, id):
        jobs.decline_offer(self.game.player, job_id=self.job_ids[id])

    def do_haggle(self, id, over, roll=(), **options):
        return self.start_with_trait_roll(f"haggle_{over}", roll, id, **options)

    def do_recover(self, id):
        jobs.recover_salvage(self.game.player, job_id=self.job_ids[id])

    def do_deliver(self, id):
        jobs.deliver_jobs(self.game.player, job_id=self.job_ids[id])
        return self.get_receipt_values()

    def do_find_buyer(self, id, roll=(), **options):
        return self.start_with_trait_roll("find_buyer", roll, id, **options)

    def do_sell(self, id, rounds=(((), ""),), d6=None, buyer="d6", buyer_wild=False, using=()):
        for round_index, (crew_roll, buyer_roll, *support) in enumerate(rounds):
            options = {"using": using, "support": support[0] if support else ()}
            if round_index:
                submit = partial(
                    procedures.roll_dice,
                    self.game.player,
                    question_number=self.game.question_number,
                )
                self.submit_trait_roll(submit, crew_roll, **options)
            else:
                terms = {"buyer_die": buyer, "buyer_wild": buyer_wild}
                self.start_with_trait_roll("sell", crew_roll, id, terms, **options)
            self.game.roll_dice(buyer_roll, self.game.gm)
        self.game.roll_dice(str(d6))
        sale_label = self.game.events.last().parsed_detail.receipt.earnings[0].label
        return self.get_receipt_values() | {"count": int(sale_label.rpartition("count ")[2])}

    def register_latest_offer(self, job_key):
        """Store the latest offer's ID under the example's `job_key`, and return its values."""
        job = self.game.state.offers[-1]
        self.job_ids[job_key] = job.pk
        results = {"kind": job.kind, "region": job.region, "quantity": job.quantity}
        return results | {"commission_rate": job.commission}

    def get_receipt_values(self):
        receipt = self.game.events.last().parsed_detail.receipt
        return {
            "gross": receipt.gross,
            "commission": -receipt.commission.amount if receipt.commission else 0,
            "tax": -sum(line.amount for line in receipt.taxes),
            "net": receipt.net,
        }
