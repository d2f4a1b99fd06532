"""The distribution of a speculative lot's net proceeds, assuming no Bennies."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from rules import odds, receipts
from rules.dice import Check
from rules.haggling import PROFIT_DIE, Sold, score_outcome
from rules.jobs import JOB_KINDS
from rules.money import round_half_away

BAD_CASE_QUANTILE = 1 / 20
# Aces make the distribution infinite. These bounds truncate it below display precision.
MAX_RAISES = 40
MIN_PROBABILITY = 1e-11


@lru_cache(maxsize=256)
def compute_count_distribution(seller_check: Check, buyer_check: Check) -> dict[int, float]:
    """Return the probability of each final count. Ties are rerolled, so 0 is excluded."""
    distribution: defaultdict[int, float] = defaultdict(float)
    buyer_scores = [
        (score_outcome(outcome), probability)
        for outcome, probability in odds.compute_distribution(buyer_check, MAX_RAISES)
    ]
    for outcome, weight in odds.compute_distribution(seller_check, MAX_RAISES):
        seller_score = score_outcome(outcome)
        for buyer_score, probability in buyer_scores:
            distribution[seller_score - buyer_score] += weight * probability
    no_tie_probability = 1 - distribution.pop(0)
    return {
        count: probability / no_tie_probability
        for count, probability in distribution.items()
        if probability > MIN_PROBABILITY
    }


@dataclass(frozen=True)
class SaleOdds:
    # Maps each net amount to its probability.
    net_distribution: dict[int, float]
    # The net pay for the same tonnage as one week of freight, on the same terms.
    freight_net: int

    @cached_property
    def loss_probability(self) -> float:
        return self.compute_debt_probability(0)

    @cached_property
    def mean(self) -> float:
        return sum(net * probability for net, probability in self.net_distribution.items())

    @cached_property
    def bad_case_net(self) -> int:
        return odds.compute_quantile(self.net_distribution, BAD_CASE_QUANTILE)

    def compute_debt_probability(self, cash: int) -> float:
        return sum(
            probability for net, probability in self.net_distribution.items() if cash + net < 0
        )


@lru_cache(maxsize=512)
def compute_sale_odds(deal: receipts.Deal, seller_check: Check, buyer_check: Check) -> SaleOdds:
    # Only the product of count and pips matters to the receipt.
    product_distribution: defaultdict[int, float] = defaultdict(float)
    for count, probability in compute_count_distribution(seller_check, buyer_check).items():
        for pips in range(1, PROFIT_DIE + 1):
            product_distribution[count * pips] += probability / PROFIT_DIE
    net_distribution: defaultdict[int, float] = defaultdict(float)
    for product, probability in product_distribution.items():
        net_distribution[receipts.build_sale_receipt(deal, Sold(product, 1)).net] += probability
    tons = max(1, round_half_away(deal.priced_tons))
    freight = replace(deal, kind="freight", quantity=tons, rate=JOB_KINDS["freight"].rate, weeks=1)
    return SaleOdds(dict(net_distribution), receipts.build_job_receipt(freight).net)
