import os
import sys
from types import SimpleNamespace

import pytest

from firefly.storage import backups, data_directory, durability

F_FULLFSYNC = 51


@pytest.mark.parametrize("filename", ["backup", data_directory.SECRET_FILENAME])
def test_file_is_synced_before_rename_and_directory_after(
    transactional_db, tmp_path, monkeypatch, filename
):
    path, calls = tmp_path / filename, []

    def record_call(descriptor, command):
        calls.append((command, os.fstat(descriptor).st_ino, path.exists()))

    monkeypatch.setattr(durability, "sys", SimpleNamespace(platform="darwin"))
    fake_fcntl = SimpleNamespace(fcntl=record_call, F_FULLFSYNC=F_FULLFSYNC)
    monkeypatch.setattr(durability, "fcntl", fake_fcntl, raising=sys.platform != "win32")
    if filename == "backup":
        backups.write_backup(path)
    else:
        data_directory.load_secret_key(tmp_path)
    assert calls == [
        (F_FULLFSYNC, path.stat().st_ino, False),
        (F_FULLFSYNC, tmp_path.stat().st_ino, True),
    ]
