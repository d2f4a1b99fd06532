"""A crew with the maximum count of characters, jobs and notes."""

from statistics import median

from tests.bench.growth import measure_memory_growth


def measure_bridge_at_limits(report, tenth_site, full_site):
    for _ in range(30):
        for site in (tenth_site, full_site):
            site.invalidate_caches()
            site.get("bridge")
    tenth_ms, full_ms = (median(site.durations["GET bridge"]) for site in (tenth_site, full_site))
    measured = f"{full_ms / tenth_ms:.1f}x: {full_ms:.1f} ms to {tenth_ms:.1f}"
    report.add_row("Bridge at the limits, against a tenth", measured, "3x", full_ms <= 3 * tenth_ms)


def measure_memory_at_limits(report, site):
    def send_rolls(roll_count):
        for _ in range(roll_count):
            site.post("tray", expression="s8")
            site.get("bridge")

    send_rolls(20)
    growth_mb = measure_memory_growth(site.server, lambda: send_rolls(300))
    label = "Memory gained in 300 rolls by a crew at the limits"
    report.add_row(label, f"{growth_mb:.0f} MB", "flat (20 MB)", growth_mb < 20)
