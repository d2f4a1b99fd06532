"""Fault injection against a server process. `bin/drill` runs more rounds than the tests do."""

import argparse
import http.client
import json
import os
import random
import signal
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg

from tests.servers import (
    POLL_WAIT_MARKER,
    REPORT_POLL_WAITS,
    USE_FAST_PASSWORD_HASHER,
    HttpClient,
    Server,
    build_patched_launcher,
    create_temporary_postgres,
)

CONNECTION_ERRORS = (OSError, http.client.HTTPException)
HIGH_RATE_LIMIT = {"FIREFLY_ACTIONS_PER_MINUTE": "1000000"}


def wait_until(predicate, timeout=30):
    deadline = time.monotonic() + timeout
    while not predicate():
        assert time.monotonic() < deadline, f"{predicate!r} is still false after {timeout} s"
        time.sleep(0.05)


class LedgerWorkload:
    """Sends actions with idempotency keys, and verifies the ledger against the responses."""

    def __init__(self, server):
        self.gm = server.create_host()
        self.bridge = self.gm.create_campaign(hands="Sparrow\nGasket")
        self.acknowledged, self.unacknowledged = set(), set()

    def send_action(self, client, number):
        """An odd `number` pays shares, which writes three ledger entries in one action."""
        self.unacknowledged.add(number)
        path, form = "ledger/new/", {"kind": "reward"}
        if number % 2:
            path, form = "ledger/shares/", {f"parts_{pk}": 1 for pk in (1, 2, 3)}
        response = client.post(self.bridge + path, amount=3 * number, key=number, **form)
        if response.status == 302:
            self.acknowledged.add(number)
            self.unacknowledged.discard(number)
        return response

    def verify_ledger(self):
        export = json.loads(self.gm.copy_client().get(f"{self.bridge}settings/export/").text)
        entry_counts = Counter(
            -row["amount"] if row["amount"] < 0 else row["amount"] // 3 for row in export["ledger"]
        )
        assert self.acknowledged <= set(entry_counts), "an acknowledged action is missing"
        assert set(entry_counts) <= self.acknowledged | self.unacknowledged, (
            "the ledger has an unsent action"
        )
        assert all(count == (3 if number % 2 else 1) for number, count in entry_counts.items()), (
            "an action was applied twice or partially"
        )
        assert len(export["events"]) == 1 + len(entry_counts), (
            "event count differs from action count"
        )
        assert export["crews"][0]["cash"] == sum(row["amount"] for row in export["ledger"])
        return str(len(export["events"]))

    def retry_unacknowledged(self):
        for number in list(self.unacknowledged):
            assert self.send_action(self.gm.copy_client(), number).status == 302


class PollingThread(threading.Thread):
    def __init__(self, workload):
        super().__init__(daemon=True)
        self.client, self.bridge, self.revision, self.is_running = (
            workload.gm.copy_client(),
            workload.bridge,
            "0",
            True,
        )
        self.start()

    def run(self):
        while self.is_running:
            with suppress(*CONNECTION_ERRORS):
                if (
                    response := self.client.poll_for_update(self.bridge, self.revision)
                ).status == 200:
                    self.revision = response.revision
                    continue
            time.sleep(0.1)


def kill_during_writes(directory, database_url, rounds):
    numbers = iter(range(1, 10**6))
    with Server(directory / "killed", database_url=database_url, **HIGH_RATE_LIMIT) as server:
        workload, retry_count = LedgerWorkload(server), 0
        poller = PollingThread(workload)

        def send_actions():
            client = workload.gm.copy_client()
            with suppress(*CONNECTION_ERRORS):
                for _ in range(1000):
                    assert workload.send_action(client, next(numbers)).status == 302

        for _ in range(rounds):
            with ThreadPoolExecutor(4) as pool:
                writers = [pool.submit(send_actions) for _ in range(4)]
                time.sleep(random.uniform(0.1, 0.5))
                server.stop(signal.SIGKILL)
                for writer in writers:
                    writer.result()
            server.start()
            workload.verify_ledger()
            retry_count += len(workload.unacknowledged)
            workload.retry_unacknowledged()
            wait_until(lambda latest=workload.verify_ledger(): poller.revision == latest)  # noqa: B008
        poller.is_running = False
    return f"{rounds} kills, {len(workload.acknowledged)} actions committed, {retry_count} retried"


def _verify_outage_recovery(workload, start_outage, end_outage):
    poller = PollingThread(workload)
    assert workload.send_action(workload.gm.copy_client(), 1).status == 302
    start_outage()
    responses = (
        workload.send_action(workload.gm.copy_client(), number) for number in range(2, 500)
    )
    error_response = next(response for response in responses if response.status != 302)
    assert (error_response.status, "stopped or its disk is full" in error_response.text) == (
        503,
        True,
    )
    end_outage()
    wait_until(lambda: workload.gm.copy_client().get("/healthz").status == 200)
    workload.verify_ledger()
    workload.retry_unacknowledged()
    wait_until(lambda latest=workload.verify_ledger(): poller.revision == latest)  # noqa: B008
    poller.is_running = False
    return "503 during the outage, no data lost, and polling resumed"


def simulate_full_disk(directory):
    """Make writes fail with RLIMIT_FSIZE, which needs no root privileges."""
    with Server(directory / "full") as server:
        (worker,) = psutil.Process(server.process.pid).children()
        workload, limits = LedgerWorkload(server), worker.rlimit(psutil.RLIMIT_FSIZE)
        size = (server.data_directory / "ledger.sqlite3-wal").stat().st_size
        return _verify_outage_recovery(
            workload,
            lambda: worker.rlimit(psutil.RLIMIT_FSIZE, (size + 200_000, limits[1])),
            lambda: worker.rlimit(psutil.RLIMIT_FSIZE, limits),
        )


def simulate_database_outage(directory, database_url):
    """Terminate the connections to `database_url`, and reject new ones."""
    name = urlsplit(database_url).path[1:]
    with (
        Server(directory / "stopped", database_url=database_url) as server,
        psycopg.connect(database_url, dbname="postgres", autocommit=True) as admin,
    ):

        def block_connections():
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            admin.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
                [name],
            )

        return _verify_outage_recovery(
            LedgerWorkload(server),
            block_connections,
            lambda: admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true"),
        )


def verify_cross_server_notification(directory, database_url):
    shared_options = {
        "database_url": database_url,
        "FIREFLY_SECRET_KEY": "one secret for both " * 3,
    }
    with (
        Server(directory / "one", **shared_options) as first_server,
        Server(directory / "two", "--workers", "2", **shared_options) as second_server,
    ):
        workload = LedgerWorkload(second_server)
        with ThreadPoolExecutor(6) as pool:
            polls = [
                pool.submit(
                    workload.gm.copy_client(second_server).poll_for_update, workload.bridge, "1"
                )
                for _ in range(6)
            ]
            time.sleep(1)
            workload.gm.copy_client(first_server).post(
                f"{workload.bridge}dice/tray/", expression="s8", label="From afar"
            )
            # A poll that is not notified times out with an empty 204.
            assert all("From afar" in poll.result().text for poll in polls)
    return "a roll on one server completed six polls on the other"


def stop_with_pending_polls(directory, database_url, stop_signal):
    """Return the shutdown time in seconds."""
    launcher = build_patched_launcher(REPORT_POLL_WAITS, USE_FAST_PASSWORD_HASHER)
    server = Server(directory / stop_signal.name, database_url=database_url, launcher=launcher)
    with server, ThreadPoolExecutor(100) as pool:
        workload = LedgerWorkload(server)
        link = workload.gm.create_invite(workload.bridge)
        clients = [
            workload.gm,
            *(HttpClient(server).accept_invite(link, f"Player {index}", "-") for index in range(3)),
        ]
        revision = workload.gm.get(workload.bridge).revision
        polls = [
            pool.submit(clients[index % 4].copy_client().poll_for_update, workload.bridge, revision)
            for index in range(100)
        ]
        wait_until(lambda: server.output.count(POLL_WAIT_MARKER) >= 100, 120)
        assert not any(poll.done() for poll in polls)
        start_time = time.monotonic()
        server.stop(stop_signal)
        elapsed_seconds = time.monotonic() - start_time
        assert server.process.returncode == 0
        assert "Traceback" not in server.output, server.output
        # A poll that timed out would return 204, and a dropped one would raise.
        assert {poll.result().status for poll in polls} == {503}
    return elapsed_seconds


def verify_shutdown_time(directory, database_url, stop_signal):
    elapsed_seconds = stop_with_pending_polls(directory, database_url, stop_signal)
    assert elapsed_seconds < 2, elapsed_seconds
    return f"exited in {elapsed_seconds:.2f} s"


def main():
    parser = argparse.ArgumentParser(
        description="Drills SQLite and, given DATABASE_URL, PostgreSQL."
    )
    parser.add_argument("--rounds", type=int, default=100, help="rounds of kill -9 (100)")
    rounds, postgres_url = parser.parse_args().rounds, os.environ.get("DATABASE_URL")
    common_drills = {
        "kill -9": lambda directory, database_url: kill_during_writes(
            directory, database_url, rounds
        ),
        "SIGTERM": lambda directory, database_url: verify_shutdown_time(
            directory, database_url, signal.SIGTERM
        ),
        "Ctrl-C": lambda directory, database_url: verify_shutdown_time(
            directory, database_url, signal.SIGINT
        ),
    }
    drills_by_database = {
        "SQLite": common_drills
        | {"full disk": lambda directory, database_url: simulate_full_disk(directory)}
    }
    if postgres_url:
        drills_by_database["PostgreSQL"] = common_drills | {
            "stopped database": simulate_database_outage,
            "two servers": verify_cross_server_notification,
        }
    for database, drills in drills_by_database.items():
        for name, drill in drills.items():
            database_context = (
                nullcontext("") if database == "SQLite" else create_temporary_postgres(postgres_url)
            )
            with tempfile.TemporaryDirectory() as directory, database_context as database_url:
                print(f"{database}, {name}: {drill(Path(directory), database_url)}", flush=True)


if __name__ == "__main__":
    main()
