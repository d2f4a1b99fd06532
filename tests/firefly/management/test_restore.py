import shutil

import pytest

from tests import campaign_summary
from tests.firefly.helpers import read_campaign_summary, run_sql, run_successfully, sign_in
from tests.servers import Server, run_command
from tests.stored_format import FORMATS


@pytest.mark.parametrize("name", ["1", "1-busy", "2"])
def test_old_backup_restores_with_the_same_campaign_summary(tmp_path, database_url, name):
    backup = FORMATS / f"backup-{name}.sqlite3"
    run_successfully("restore", backup, "--data", tmp_path, database_url=database_url)
    assert read_campaign_summary(tmp_path, database_url) == campaign_summary.load_expected_summary(
        name
    )


def test_restore_requires_replace_flag_rejects_invalid_files_and_preserves_old_data(tmp_path):
    valid_backup, data_directory = FORMATS / "backup-1.sqlite3", tmp_path / "data"
    restore_arguments = ["restore", valid_backup, "--data", data_directory]
    run_successfully(*restore_arguments)
    assert "Add --replace" in run_command(*restore_arguments).stderr
    (tmp_path / "truncated").write_bytes(valid_backup.read_bytes()[:50_000])
    shutil.copyfile(valid_backup, tmp_path / "newer")
    run_sql(
        tmp_path / "newer",
        "INSERT INTO django_migrations VALUES (999, 'campaigns', '0999_x', '2099-01-01')",
    )
    (tmp_path / "short").write_bytes(valid_backup.read_bytes()[:-1])
    for name, expected_error in {
        "short": "is damaged",
        "truncated": "is damaged",
        "newer": "newer Firefly",
        "missing": "No such file",
    }.items():
        assert (
            expected_error
            in run_command("restore", tmp_path / name, "--data", data_directory, "--replace").stderr
        )
    assert "before-restore" in run_successfully(*restore_arguments, "--replace")
    (data_directory / "ledger.sqlite3").write_bytes(b"scrambled" * 1000)
    assert "damaged-" in run_successfully(*restore_arguments, "--replace")
    assert run_sql(data_directory / "ledger.sqlite3", "SELECT cash FROM campaigns_crew") == [
        (2104,)
    ]


def test_replace_requires_a_stopped_server_and_backs_up_first(tmp_path, database_url):
    data_directory = tmp_path / "data"
    with Server(data_directory, database_url=database_url) as server:
        server.create_host().create_campaign(name="Replaced")
        restore_arguments = [
            "restore",
            FORMATS / "backup-1.sqlite3",
            "--data",
            data_directory,
            "--replace",
        ]
        assert (
            "Stop it before you restore"
            in run_command(*restore_arguments, database_url=database_url).stderr
        )
    run_successfully(*restore_arguments, database_url=database_url)
    with Server(data_directory, database_url=database_url) as server:
        assert "Restless goats" in sign_in(server, "Demo GM").get("/crew/1/").text
    (backup,) = (data_directory / "backups").glob("before-restore-*")
    assert run_sql(backup, "SELECT name FROM campaigns_campaign") == [("Replaced",)]
