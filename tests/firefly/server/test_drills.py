"""Runs each drill briefly. The drills contain the assertions."""

import signal
import sys

import pytest

from tests import drills


def test_sigkill_neither_loses_nor_duplicates_actions(tmp_path, database_url):
    assert drills.kill_during_writes(tmp_path, database_url, rounds=3).startswith("3 kills")


@pytest.mark.skipif(sys.platform != "linux", reason="prlimit is available only on Linux")
def test_full_disk_returns_503_and_loses_no_data(tmp_path):
    drills.simulate_full_disk(tmp_path)


def test_database_outage_returns_503_and_server_recovers(tmp_path, postgres_url):
    drills.simulate_database_outage(tmp_path, postgres_url)


def test_change_notifies_polls_on_another_server(tmp_path, postgres_url):
    drills.verify_cross_server_notification(tmp_path, postgres_url)


@pytest.mark.parametrize(
    "stop_signal", [signal.SIGTERM, signal.SIGINT], ids=lambda stop_signal: stop_signal.name
)
def test_shutdown_completes_pending_polls_with_503(tmp_path, database_url, stop_signal):
    drills.stop_with_pending_polls(tmp_path, database_url, stop_signal)
