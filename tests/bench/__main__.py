"""Builds its own data, starts the real server, and measures it over HTTP on loopback.

Prints one table, and exits non-zero if a target is missed. Given DATABASE_URL, it measures
PostgreSQL too, in temporary databases.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from contextlib import ExitStack, nullcontext
from pathlib import Path

import django
import psutil

POSTGRES_URL = os.environ.pop("DATABASE_URL", "")
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.bench import discord, growth, limits, mobile, odds  # noqa: E402
from tests.bench.live_updates import measure_roll_latencies  # noqa: E402
from tests.bench.report import Report, compute_p95, measure_time  # noqa: E402
from tests.bench.scenarios.setup import populate_campaign  # noqa: E402
from tests.bench.sites import Site, repeat_history, run_seed  # noqa: E402
from tests.servers import HttpClient, Server, create_temporary_postgres  # noqa: E402


def measure_live_latency(report, site):
    bridge = site.build_path("bridge")
    invite = site.gm.create_invite(bridge)
    players = [HttpClient(site.server).accept_invite(invite, f"P{index}") for index in range(5)]
    tables = [(bridge, [site.gm, *players])]
    long_poll_ms = compute_p95(
        measure_roll_latencies(site.server, tables, roll_count=100, interval=0.1)
    )
    short_poll_ms = compute_p95(
        measure_roll_latencies(site.server, tables, roll_count=20, interval=0.3, poll_interval=1)
    )
    measured = f"{long_poll_ms:.0f} ms, to {short_poll_ms:.0f} when polling"
    report.add_row(
        "Roll to six screens at 100,000 events, p95",
        measured,
        "a tenth",
        long_poll_ms <= short_poll_ms / 10,
    )


def measure_concurrent_tables(report, data_directory, postgres_url):
    with (
        create_temporary_postgres(postgres_url) if postgres_url else nullcontext("") as database_url
    ):
        seeded_tables = json.loads(run_seed("tables", data_directory, database_url))
        with Server(data_directory, database_url=database_url) as server:
            rss_mb = []
            tables = [
                (bridge, [HttpClient(server, cookies) for cookies in cookie_jars])
                for bridge, cookie_jars in seeded_tables
            ]

            def sample_memory():
                master = psutil.Process(server.process.pid)
                rss_mb.extend(
                    process.memory_info().rss / 2**20 for process in (master, *master.children())
                )

            latencies = measure_roll_latencies(
                server, tables, roll_count=1, interval=30, before_disconnect=sample_memory
            )
    timeout_count = latencies.count(None)
    p95_ms = compute_p95([latency for latency in latencies if latency])
    is_met = not timeout_count and p95_ms < 250 and sum(rss_mb) < 250
    measured = (
        f"{timeout_count} of {len(latencies)} missed, p95 {p95_ms:.0f} ms, {sum(rss_mb):.0f} MB"
    )
    report.add_row("100 tables of six screens", measured, "0, 250 ms, 250 MB", is_met)


def measure_first_load(report, site):
    page = site.gm.get(site.build_path("bridge"))
    assets = [
        site.gm.get(path) for path in re.findall(r'"(/static/[^"]+\.(?:css|js|svg))"', page.text)
    ]
    fonts = [font for asset in assets for font in re.findall(r'url\("\.\./(.+?)"\)', asset.text)]
    assets += [site.gm.get(f"/static/{font}") for font in fonts]
    assert fonts
    assert {asset.status for asset in assets} == {200}
    size_kb = sum(len(response.body) for response in (page, *assets)) / 1000
    report.add_row(
        "First load of the bridge, compressed", f"{size_kb:.0f} KB", "120 KB", size_kb < 120
    )


def measure_startup(report, data_directory):
    # A new database takes longer, because it runs every migration.
    for label, options, target_seconds in (
        ("with no data yet", (), 6),
        ("again", (), 3),
        ("the demo", ("--demo",), 6),
    ):
        server = Server(data_directory.with_name("demo") if options else data_directory, *options)
        page, elapsed_ms = measure_time(
            lambda server=server: HttpClient(server.start()).get("/sign-in/")
        )
        server.stop()
        is_met = page.status == 200 and elapsed_ms < target_seconds * 1000
        report.add_row(
            f"Start to first page, {label}",
            f"{elapsed_ms / 1000:.1f} s",
            f"{target_seconds} s",
            is_met,
        )


def measure_database(report, parts, directory, postgres_url, campaign_export):
    database = "PostgreSQL" if postgres_url else "SQLite"
    directory.mkdir()
    report.add_heading(database)
    if "tables" in parts:
        measure_concurrent_tables(report, directory / "tables", postgres_url)
    if "limits" in parts:
        with ExitStack() as stack:
            tenth_site, full_site = (
                Site(
                    stack,
                    directory / f"{seed_name} site",
                    postgres_url,
                    run_seed(seed_name, directory / seed_name),
                )
                for seed_name in ("tenth_crew", "full_crew")
            )
            limits.measure_bridge_at_limits(report, tenth_site, full_site)
            limits.measure_memory_at_limits(report, full_site)
    if not parts - {"tables", "start", "limits"}:
        return
    with ExitStack() as stack:
        files = {
            "new": None,
            "1,000 events": campaign_export,
            "100,000 events": repeat_history(campaign_export, 100),
        }
        sites = {
            size_label: Site(stack, directory / size_label, postgres_url, file)
            for size_label, file in files.items()
        }
        new_site, small_site, large_site = sites.values()
        for site in sites.values():
            populate_campaign(site)
        if "pages" in parts:
            measure_first_load(report, small_site)
            growth.compare_with_default_admin(report, sites)
            report.add_heading(f"{database}: new / 1,000 / 100,000 events")
            growth.measure_pages_and_actions(report, sites)
        if "live" in parts:
            report.add_heading(f"{database}: live")
            measure_live_latency(report, large_site)
            discord.measure_hanging_webhook(report, stack, directory, postgres_url, campaign_export)
            odds.measure_odds_overhead(report, new_site, campaign_export)
        if "phones" in parts and not postgres_url:
            report.add_heading(f"{database}: on slow phones")
            mobile.measure_paint_latency(report, small_site)
        if "history" in parts:
            report.add_heading(f"{database}: 10,000 / 100,000 events")
            tenth_site = Site(
                stack, directory / "tenth", postgres_url, repeat_history(campaign_export, 10)
            )
            growth.compare_full_history_operations(report, tenth_site, large_site)


def main():
    all_parts = {"start", "tables", "pages", "live", "history", "limits", "phones"}
    parser = argparse.ArgumentParser("bin/bench", description=__doc__)
    parser.add_argument(
        "--only", action="append", choices=sorted(all_parts), help="may be repeated"
    )
    parts, report = set(parser.parse_args().only or all_parts), Report()
    with ExitStack() as stack:
        # Print the report even if a later part raises.
        stack.callback(print, report)
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="firefly-bench-")))
        if "start" in parts:
            measure_startup(report, directory / "start")
            odds.compare_with_icepool(report)
        campaign_export = run_seed("played_campaign", directory / "seed")
        for number, postgres_url in enumerate(["", POSTGRES_URL] if POSTGRES_URL else [""]):
            measure_database(report, parts, directory / str(number), postgres_url, campaign_export)
    sys.exit(f"{report.missed_count} missed" if report.missed_count else 0)


main()
