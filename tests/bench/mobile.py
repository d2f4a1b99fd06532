"""Paint latency in Chromium with a throttled CPU and added network latency."""

import asyncio
import shutil
import threading
import time
from contextlib import contextmanager, suppress
from statistics import median

from playwright.sync_api import sync_playwright

from tests.servers import HttpClient

ONE_WAY_DELAY_SECONDS, CPU_THROTTLE_RATE, SAMPLE_COUNT = 0.05, 4, 11
# Exceeds the time for which the click guard blocks a control that has moved.
SETTLE_SECONDS = 1.3
TIMING_SCRIPT = """
const getTime = () => performance.timeOrigin + performance.now();
const recordTap = (tap) => (sessionStorage.tapped = performance.timeOrigin + tap.timeStamp);
addEventListener("click", recordTap, true);
const originalFetch = fetch;
window.fetch = (url, options) => {
  const response = originalFetch(url, options);
  if (options?.method === "POST") window.sent = getTime();
  return response;
};
const taskOptions = { priority: "user-blocking" };
const recordPaint = () => scheduler.postTask(() => (window.painted = getTime()), taskOptions);
addEventListener("page:drawn", () => requestAnimationFrame(recordPaint));
"""
ROUND_TRIP_SCRIPT = """async () => {
  const startTime = performance.now();
  await (await fetch("/healthz", { cache: "no-store" })).text();
  return performance.now() - startTime;
}"""


async def _forward_with_delay(reader, writer):
    loop = asyncio.get_running_loop()
    with suppress(OSError):
        while data := await reader.read(2**16):
            loop.call_later(ONE_WAY_DELAY_SECONDS, writer.write, data)
    loop.call_later(ONE_WAY_DELAY_SECONDS, writer.close)


def start_latency_proxy(port):
    async def handle_connection(reader, writer):
        upstream_reader, upstream_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            _forward_with_delay(reader, upstream_writer),
            _forward_with_delay(upstream_reader, writer),
        )

    loop = asyncio.new_event_loop()
    proxy = loop.run_until_complete(asyncio.start_server(handle_connection, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"


class Phone:
    def __init__(self, browser, url, client):
        context = browser.new_context(viewport={"width": 360, "height": 740})
        context.add_cookies(
            [{"name": name, "value": value, "url": url} for name, value in client.cookies.items()]
        )
        context.add_init_script(TIMING_SCRIPT)
        self.page = context.new_page()
        self.devtools = context.new_cdp_session(self.page)

    @contextmanager
    def throttle_cpu(self):
        """Throttle one page at a time: Chromium busy-waits, which takes a core from the server."""
        self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_THROTTLE_RATE})
        yield
        self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})

    def tap_control(self, control):
        """Click with raw mouse events, so that Playwright runs no script in the page meanwhile."""
        control.evaluate("control => control.scrollIntoView({ block: 'center' })")
        box = control.bounding_box()
        time.sleep(SETTLE_SECONDS / 4)
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        time.sleep(SETTLE_SECONDS)
        return float(self.page.evaluate("sessionStorage.tapped"))

    def get_elapsed_ms(self, expression, start_time):
        timestamp = self.page.evaluate(expression)
        assert timestamp > start_time, f"{expression} is not after the tap"
        return timestamp - start_time


def _measure_rolls(roller, watcher):
    piloting = roller.page.locator("#mine-1").get_by_role("button", name="Piloting")
    roller_latencies, send_delays, watcher_latencies = [], [], []
    with roller.throttle_cpu():
        for _ in range(SAMPLE_COUNT):
            tap_time = roller.tap_control(piloting)
            roller_latencies.append(roller.get_elapsed_ms("painted", tap_time))
            send_delays.append(roller.get_elapsed_ms("sent", tap_time))
    with watcher.throttle_cpu():
        for delay in send_delays:
            roller.tap_control(piloting)
            watcher_latencies.append(
                delay + watcher.get_elapsed_ms("painted", roller.page.evaluate("sent"))
            )
    return roller_latencies, watcher_latencies


def _measure_navigation(site, phone):
    page, bridge = phone.page, phone.page.url

    def follow_link(name, container="#main"):
        site.invalidate_caches()
        time.sleep(SETTLE_SECONDS / 2)
        return phone.tap_control(page.locator(container).get_by_role("link", name=name))

    tab_latencies, link_latencies, map_latencies = [], [], []
    with phone.throttle_cpu():
        for name in ("Ledger", "Manifest", "Dice", "Bridge") * 3:
            tab_latencies.append(phone.get_elapsed_ms("painted", follow_link(name, "#tabs")))
        for name in ("Spend or borrow", "All history", "Call for a roll") * 4:
            page.goto(bridge)
            link_latencies.append(phone.get_elapsed_ms("painted", follow_link(name)))
        for _ in range(SAMPLE_COUNT):
            page.goto(bridge)
            map_latencies.append(phone.get_elapsed_ms("painted", follow_link("Choose a course")))
    return tab_latencies, link_latencies, map_latencies


def measure_paint_latency(report, site):
    url = start_latency_proxy(site.server.port)
    site.gm.post(site.build_path("claim", 1))
    player = HttpClient(site.server).accept_invite(
        site.gm.create_invite(site.build_path("bridge")), "Another phone"
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        roller, watcher = (Phone(browser, url, client) for client in (site.gm, player))
        for phone in (roller, watcher):
            phone.page.goto(url + site.build_path("bridge"))
        with roller.throttle_cpu():
            round_trip_ms = median(
                roller.page.evaluate(ROUND_TRIP_SCRIPT) for _ in range(SAMPLE_COUNT)
            )
        roller_latencies, watcher_latencies = _measure_rolls(roller, watcher)
        watcher.page.context.close()
        tab_latencies, link_latencies, map_latencies = _measure_navigation(site, roller)
        browser.close()
    for label, latencies, max_round_trips in (
        ("A roll painted on the roller's phone", roller_latencies, 1.5),
        ("A roll painted on another phone", watcher_latencies, 1.5),
        ("A page painted after a tap on its tab", tab_latencies, 1.8),
        ("A page painted after a tap on another link", link_latencies, 1.8),
        ("The map, which is the heaviest page", map_latencies, 1.8),
    ):
        round_trip_count = median(latencies) / round_trip_ms
        measured = (
            f"{round_trip_count:.2f} round trips: {median(latencies):.0f} ms to {round_trip_ms:.0f}"
        )
        report.add_row(label, measured, f"{max_round_trips}", round_trip_count <= max_round_trips)
