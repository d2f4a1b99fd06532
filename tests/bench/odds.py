"""Compares the forecast with an icepool model, and measures the cost of odds on the bridge."""

import json
from statistics import median

import icepool

from rules import forecast, month_end, odds
from rules.business import BANKRUPT, LOWEST_SAFE_STEP, STARTING_STEP, BusinessState, clamp_step
from rules.dice import DEFAULT_TARGET, LADDER, RAISE_MARGIN, UNSKILLED, WILD_SIDES, Check
from tests.bench.report import measure_time
from tests.bench.scenarios.setup import JOB_FORM
from tests.servers import HttpClient


def compute_icepool_survival(months):
    conditions = (2 @ icepool.d6).map(lambda total: month_end.get_conditions(total).modifier)
    wild = icepool.d(WILD_SIDES).explode()

    def compute_transition(step):
        def get_next_step(trait, wild_value, modifier):
            total = max(trait, wild_value) + LADDER[step].bonus + modifier
            if trait == wild_value == 1 or total < DEFAULT_TARGET:
                return step - 1
            return clamp_step(
                max(step, LOWEST_SAFE_STEP) + (total - DEFAULT_TARGET) // RAISE_MARGIN
            )

        return icepool.map(get_next_step, icepool.d(LADDER[step].sides).explode(), wild, conditions)

    transitions = {step: compute_transition(step) for step in range(len(LADDER))} | {
        BANKRUPT: BANKRUPT
    }
    die = icepool.Die([STARTING_STEP])
    for _ in range(months):
        die = die.map(transitions)
    return 1 - float(die.probability(BANKRUPT))


def compute_uncached_survival(months):
    for cached in (
        forecast.compute_forecast,
        forecast._compute_month_distribution,
        odds._compute_throw_distribution,
    ):
        cached.cache_clear()
    return forecast.compute_forecast(
        BusinessState(), UNSKILLED, Check("None", UNSKILLED), months
    ).get_survival_probability(months)


def compare_with_icepool(report):
    icepool_runs, forecast_runs = (
        [measure_time(lambda: compute_icepool_survival(12)) for _ in range(3)],
        [measure_time(lambda: compute_uncached_survival(12)) for _ in range(9)],
    )
    assert abs(icepool_runs[0][0] - forecast_runs[0][0]) < 1e-6, "the two models differ"
    icepool_ms, forecast_ms = (
        median(elapsed_ms for _, elapsed_ms in runs) for runs in (icepool_runs, forecast_runs)
    )
    report.add_row(
        "12-month forecast, cold, against icepool",
        f"{icepool_ms / forecast_ms:.0f}x: {forecast_ms:.1f} ms to {icepool_ms:.0f}",
        "50x",
        icepool_ms >= 50 * forecast_ms,
    )


def measure_odds_overhead(report, site, campaign_export):
    """Compare a player's bridge in two campaigns that differ only in `show_odds`."""
    durations, campaigns = {True: [], False: []}, {}
    for show_odds in durations:
        export = json.loads(campaign_export)
        export["campaign"]["show_odds"] = show_odds
        bridge = site.gm.upload_file("/campaigns/import/", json.dumps(export).encode()).headers[
            "Location"
        ]
        bridge = bridge.removesuffix("people/")
        site.gm.post(f"{bridge}desk/search/", reason="For the benchmark")
        site.gm.post(f"{bridge}prepared/new/", kind="tons", do="offer", **JOB_FORM)
        campaigns[show_odds] = (
            bridge,
            HttpClient(site.server).accept_invite(
                site.gm.create_invite(bridge), f"Odds {show_odds}"
            ),
        )
    for _ in range(60):
        for show_odds, (bridge, player) in campaigns.items():
            site.gm.post(f"{bridge}dice/tray/", expression="d6")
            page, elapsed_ms = measure_time(lambda bridge=bridge, player=player: player.get(bridge))
            assert ("Chance of a loss" in page.text) == show_odds
            durations[show_odds].append(elapsed_ms)
    enabled_ms, disabled_ms = median(durations[True]), median(durations[False])
    report.add_row(
        "Odds on the bridge, first after a change",
        f"{enabled_ms / disabled_ms - 1:+.0%}: {enabled_ms:.1f} ms to {disabled_ms:.1f}",
        "+20%",
        enabled_ms <= 1.2 * disabled_ms,
    )
