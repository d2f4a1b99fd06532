"""Roll latency while Discord accepts requests and never responds."""

import time
from statistics import median

from tests.bench.sites import Site
from tests.fake_discord import HANG, WEBHOOK_URL, FakeDiscordServer


def measure_hanging_webhook(report, stack, directory, postgres_url, campaign_export):
    discord_server = stack.enter_context(FakeDiscordServer())
    discord_server.queued_responses.extend([HANG] * 100)
    baseline_site, hanging_site = (
        Site(
            stack,
            directory / name,
            postgres_url,
            campaign_export,
            FIREFLY_DISCORD_URL=discord_server.url,
        )
        for name in ("without Discord", "with Discord")
    )
    hanging_site.post("discord", url=WEBHOOK_URL)
    hanging_site.post("tray", expression="s8")
    discord_server.wait_for(lambda: discord_server.requests)
    for number in range(200):
        for site in (baseline_site, hanging_site) if number % 2 else (hanging_site, baseline_site):
            site.post("skill_roll", character=1, skill="piloting")
            # Extends the run past the sender's read timeout and its retry.
            time.sleep(0.04)
    baseline_ms, hanging_ms = (
        median(site.durations["POST skill_roll"]) for site in (baseline_site, hanging_site)
    )
    measured = f"{hanging_ms / baseline_ms:.2f}x: {hanging_ms:.1f} ms to {baseline_ms:.1f}"
    report.add_row(
        "A roll with Discord hanging, against none",
        measured,
        "1.1x",
        hanging_ms <= 1.1 * baseline_ms,
    )
