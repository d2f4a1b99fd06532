import os

import pytest

from tests.firefly.helpers import run_sql, run_successfully
from tests.servers import MANAGE, Server, run_command


def test_backup_rejects_an_empty_installation_and_an_existing_file(tmp_path):
    assert (
        "nothing to back up"
        in run_command("backup", tmp_path / "out", "--data", tmp_path / "d").stderr
    )
    (tmp_path / "out").touch()
    assert "exists" in run_command("backup", tmp_path / "out", "--data", tmp_path / "d").stderr


@pytest.mark.parametrize("is_checkpointed", [True, False])
def test_backup_reads_a_read_only_data_directory(tmp_path, database_url, is_checkpointed):
    data_directory, backup_path = tmp_path / "data", tmp_path / "elsewhere" / "backup"
    backup_path.parent.mkdir()
    with Server(data_directory, database_url=database_url) as server:
        server.create_host().create_campaign(name="Rescued")
    if is_checkpointed:
        run_sql(data_directory / "ledger.sqlite3", "PRAGMA wal_checkpoint")
    for filename in ("ledger.sqlite3-shm", "secret-key"):
        (data_directory / filename).unlink(missing_ok=True)
    # Root ignores file permissions while it has CAP_DAC_OVERRIDE.
    unprivileged_prefix = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
    data_directory.chmod(0o500)
    try:
        options = {"database_url": database_url, "launcher": (*unprivileged_prefix, *MANAGE)}
        assert (
            "Cannot write"
            in run_command("password_link", "--data", data_directory, **options).stderr
        )
        run_successfully("backup", backup_path, "--data", data_directory, **options)
    finally:
        data_directory.chmod(0o700)
    assert list(backup_path.parent.iterdir()) == [backup_path]
    assert run_sql(backup_path, "SELECT name FROM campaigns_campaign") == [("Rescued",)]
