"""Latency from a roll request until every client of the table has the updated HTML."""

import asyncio
import random
import re
import time

import aiohttp

UPDATE_TIMEOUT_SECONDS = 10


class LiveTable:
    """Clients that long-poll as the page's script does, and a GM who rolls."""

    def __init__(self, session, bridge, clients, poll_interval):
        self.session, self.bridge, self.clients, self.poll_interval = (
            session,
            bridge,
            clients,
            poll_interval,
        )
        self.expected_label, self.updated_clients, self.all_updated = None, set(), asyncio.Event()
        self.initial_loads = asyncio.Semaphore(0)

    async def _fetch_page(self, client, revision, part_digests):
        poll_headers = {"Live-After": revision, "Live-Holds": " ".join(part_digests.values())}
        headers = client.session_headers | (poll_headers if revision else {})
        async with self.session.get(self.bridge, headers=headers) as response:
            assert response.status in (200, 204), response.status
            return await response.text()

    async def poll_updates(self, client_index):
        client, revision, part_digests = self.clients[client_index], None, {}
        while True:
            # The baseline sends a revision that never matches, so the server responds at once.
            page = await self._fetch_page(
                client, revision and revision + "?" * self.poll_interval, part_digests
            )
            delay = self.poll_interval
            if revision is None:
                self.initial_loads.release()
                delay *= random.random()
            if page:
                revision = re.search(r'data-revision="(\d+)"', page)[1]
                parts = re.findall(r'id="([^"]+)" data-(?:part="(\w+)"|same)', page)
                part_digests = {name: digest or part_digests[name] for name, digest in parts}
            if self.expected_label and self.expected_label in page:
                self.updated_clients.add(client_index)
                if len(self.updated_clients) == len(self.clients):
                    self.all_updated.set()
            await asyncio.sleep(delay)

    async def measure_roll(self, number):
        """Return the milliseconds until the last client has the roll, or None on timeout."""
        label = f"Roll {number} {random.getrandbits(32)}"
        self.expected_label, self.updated_clients, self.all_updated = label, set(), asyncio.Event()
        form = {"label": label, "expression": "s8", "key": label}
        headers = self.clients[0].session_headers | {"HX-Request": "true"}
        start_time = time.perf_counter()
        async with self.session.post(
            f"{self.bridge}dice/tray/", data=form, headers=headers
        ) as response:
            assert response.status == 200, await response.text()
        try:
            await asyncio.wait_for(self.all_updated.wait(), UPDATE_TIMEOUT_SECONDS)
        except TimeoutError:
            return None
        return (time.perf_counter() - start_time) * 1000


async def _run_tables(url, tables, roll_count, interval, poll_interval, before_disconnect):
    options = {"connector": aiohttp.TCPConnector(limit=0), "cookie_jar": aiohttp.DummyCookieJar()}
    async with aiohttp.ClientSession(url, **options) as session:
        live_tables, poll_tasks = (
            [LiveTable(session, *table, poll_interval) for table in tables],
            [],
        )
        for table in live_tables:
            poll_tasks += [
                asyncio.create_task(table.poll_updates(index))
                for index in range(len(table.clients))
            ]
            for _ in table.clients:
                await asyncio.wait_for(table.initial_loads.acquire(), 60)

        async def measure_table(table):
            latencies = []
            await asyncio.sleep(0.5 + random.random() * interval)
            for number in range(roll_count):
                if number:
                    await asyncio.sleep(interval * random.uniform(0.9, 1.1))
                latencies.append(await table.measure_roll(number))
            return latencies

        latencies_by_table = await asyncio.gather(*map(measure_table, live_tables))
        before_disconnect()
        for task in poll_tasks:
            task.cancel()
        return [latency for latencies in latencies_by_table for latency in latencies]


def measure_roll_latencies(
    server, tables, *, roll_count, interval, poll_interval=0, before_disconnect=lambda: None
):
    """Each item of `tables` is a bridge path and its clients, the GM first."""
    return asyncio.run(
        _run_tables(server.url, tables, roll_count, interval, poll_interval, before_disconnect)
    )
