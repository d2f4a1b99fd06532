"""How the duration of pages, actions, downloads and commands scales with history size."""

import threading
import time
from statistics import median, median_high

import psutil

from tests.bench.report import measure_time
from tests.bench.scenarios import business, desk, pages, people, trade
from tests.servers import run_command
from tests.url_table import iterate_url_names

ROUND_COUNT = 9
DEFAULT_ADMIN_PATH = "/default-admin/campaigns/ledgerentry/"
# Measured in another part of the report, or always rejected.
EXCLUDED_URL_NAMES = {"charts", "export", "ledger_csv", "delete_campaign", "demo", "admin:login"}


def run_interleaved(sites, scenario, round_count):
    for number in range(round_count):
        ordered_sites = sites if number % 2 else sites[::-1]
        for _ in zip(*(scenario(site, number) for site in ordered_sites), strict=True):
            pass


def compare_with_default_admin(report, sites):
    for size, site in sites.items():
        durations = {
            DEFAULT_ADMIN_PATH: [],
            site.build_path("bridge"): [],
            site.build_path("ledger"): [],
        }
        for _ in range(30):
            for path, samples in durations.items():
                site.invalidate_caches()
                response, elapsed_ms = measure_time(lambda site=site, path=path: site.gm.get(path))
                assert response.status == 200
                samples.append(elapsed_ms)
        admin_ms, bridge_ms, ledger_ms = map(median, durations.values())
        report.add_row(f"Bridge, {size}", f"{bridge_ms:.1f} ms")
        measured = f"{admin_ms / ledger_ms:.1f}x: {ledger_ms:.1f} ms to {admin_ms:.1f}"
        report.add_row(
            f"Ledger against the default admin, {size}", measured, "2x", admin_ms >= 2 * ledger_ms
        )


def measure_pages_and_actions(report, sites):
    all_sites = list(sites.values())
    run_interleaved(all_sites, pages.request_pages, ROUND_COUNT)
    for scenario in (business.run_actions, trade.run_actions, desk.run_actions):
        run_interleaved(all_sites, scenario, ROUND_COUNT)
    run_interleaved(all_sites, people.run_actions, 5)
    _, small_site, large_site = all_sites
    for label in small_site.durations:
        new_ms, small_ms, large_ms = (median(site.durations[label]) for site in all_sites)
        query_counts = [
            median_high(site.query_counts[label] or [0]) for site in (small_site, large_site)
        ]
        measured = (
            f"{new_ms:.1f} / {small_ms:.1f} / {large_ms:.1f} ms, "
            f"{query_counts[0]} / {query_counts[1]} queries"
        )
        if "?q=" in label:
            report.add_row(label, measured, "100 ms", large_ms <= 100)
        elif label == "POST set_up":
            report.add_row(label, f"{new_ms:.0f} ms, before there is any history")
        else:
            is_met = large_ms <= 1.25 * small_ms and query_counts[1] <= query_counts[0]
            report.add_row(label, f"{measured}, {large_ms / small_ms:.2f}x", "1.25x", is_met)
    covered = {
        label.split()[1].split("?")[0] for label in small_site.durations
    } | EXCLUDED_URL_NAMES
    missing = [
        name
        for name, _ in iterate_url_names()
        if name not in covered and not name.endswith(("_add", "_delete"))
    ]
    report.add_row("URLs that are not measured", ", ".join(missing) or "none", "none", not missing)


def measure_memory_growth(server, action):
    """Return the peak increase of the worker's RSS, in MB, while `action` runs."""
    (worker,) = psutil.Process(server.process.pid).children()
    samples, thread = [worker.memory_info().rss], threading.Thread(target=action)
    thread.start()
    while thread.is_alive():
        samples.append(worker.memory_info().rss)
        time.sleep(0.01)
    return (max(samples) - samples[0]) / 2**20


def measure_full_history_operations(site):
    """Return durations in ms by operation, and the RSS growth in MB. Deletes the campaign."""
    server, backup_path = site.server, site.server.data_directory.with_suffix(".backup")
    # Restart, so that memory retained from the import does not mask growth.
    server.stop()
    server.start()
    gm = site.gm.copy_client()
    gm.get(site.build_path("bridge"))

    def fetch_page(name):
        assert gm.get(site.build_path(name)).status == 200

    def run_management_command(*arguments):
        result = run_command(
            *arguments, "--data", server.data_directory, database_url=site.database_url
        )
        assert result.returncode == 0, result.stderr

    growth_mb = max(
        measure_memory_growth(server, lambda name=name: fetch_page(name))
        for name in ("ledger_csv", "export")
    )
    durations = {"Import": site.import_duration}
    for name, label, run_count in (
        ("ledger_csv", "CSV", 5),
        ("charts", "Charts", 5),
        ("export", "Export", 2),
    ):
        durations[label] = min(
            measure_time(lambda name=name: fetch_page(name))[1] for _ in range(run_count)
        )
    durations["password_link"] = measure_time(lambda: run_management_command("password_link"))[1]
    durations["backup"] = measure_time(lambda: run_management_command("backup", backup_path))[1]
    gm.post(site.build_path("archive"), archived="on")
    response, durations["Deletion"] = measure_time(
        lambda: gm.post(site.build_path("delete_campaign", 1), name="Drift")
    )
    assert response.status == 302
    server.stop()
    durations["restore"] = measure_time(
        lambda: run_management_command("restore", backup_path, "--replace")
    )[1]
    return durations, growth_mb


def compare_full_history_operations(report, tenth_site, large_site):
    (tenth_durations, _), (large_durations, growth_mb) = (
        measure_full_history_operations(tenth_site),
        measure_full_history_operations(large_site),
    )
    for label, elapsed_ms in large_durations.items():
        tenth_ms = tenth_durations[label]
        measured = f"{tenth_ms:,.0f} / {elapsed_ms:,.0f} ms, {elapsed_ms / tenth_ms:.1f}x"
        report.add_row(label, measured, "12x", elapsed_ms <= 12 * tenth_ms)
    report.add_row(
        "Memory gained during a download", f"{growth_mb:.0f} MB", "flat (20 MB)", growth_mb < 20
    )
