import os
import stat

from firefly.storage import backups
from tests.firefly.helpers import run_successfully, sign_in
from tests.servers import Server


def test_backup_round_trips_through_postgresql_while_serving(tmp_path, postgres_url):
    first, second, third = (tmp_path / name for name in ("first", "second", "third"))
    with Server(first, use_template=False) as server:
        gm = server.create_host()
        bridge = gm.create_campaign(name="宁静")
        gm.post(f"{bridge}ledger/new/", kind="reward", amount=100)
        run_successfully("backup", tmp_path / "one", "--data", first)
    run_successfully("restore", tmp_path / "one", "--data", second, database_url=postgres_url)
    with Server(second, database_url=postgres_url) as server:
        gm = sign_in(server, "Host")
        assert gm.post(f"{bridge}ledger/new/", kind="fuel", amount=30).status == 302
        export = gm.get(f"{bridge}settings/export/").text
        run_successfully("backup", tmp_path / "two", "--data", second, database_url=postgres_url)
    run_successfully("restore", tmp_path / "two", "--data", third)
    with Server(third) as server:
        assert sign_in(server, "Host").get(f"{bridge}settings/export/").text == export
    assert '"cash":70' in export
    for path in (
        first,
        first / "secret-key",
        first / "ledger.sqlite3",
        tmp_path / "one",
        tmp_path / "two",
    ):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_daily_backup_runs_once_a_day_and_respects_retention_count(
    transactional_db, game, settings, tmp_path, monkeypatch
):
    settings.DATA = tmp_path
    monkeypatch.setattr(backups, "BACKUP_RETENTION_COUNT", 2)
    counts = []
    for is_next_day in (False, False, True, True):
        for path in tmp_path.glob("backups/*") if is_next_day else ():
            os.utime(path, (0, 0))
        backups.create_daily_backup()
        counts.append(len(list(tmp_path.glob("backups/*"))))
    assert counts == [1, 1, 2, 2]


def test_only_stale_temporary_directories_of_the_app_are_deleted(tmp_path):
    stale_files = {
        ".backup-abandond": "draft",
        ".restore-abandond": "copy-wal",
        ".backup-not_ours": "photos",
    }
    for directory_name, filename in (stale_files | {".backup-underway": "draft"}).items():
        (tmp_path / directory_name).mkdir()
        (tmp_path / directory_name / filename).touch()
    for directory_name, filename in stale_files.items():
        for path in (tmp_path / directory_name / filename, tmp_path / directory_name):
            os.utime(path, (0, 0))
    backups.delete_stale_directories(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        ".backup-not_ours",
        ".backup-underway",
    ]


def test_recent_deletion_backup_is_exempt_from_retention_count(
    transactional_db, settings, tmp_path, monkeypatch
):
    settings.DATA = tmp_path
    monkeypatch.setattr(backups, "BACKUP_RETENTION_COUNT", 1)
    recent_path = backups.create_backup("before-deletion")
    old_path = recent_path.with_name("before-deletion-20200101-000000-000000.sqlite3")
    old_path.touch()
    backups.create_backup("before-deletion")
    assert (recent_path.exists(), old_path.exists()) == (True, False)
