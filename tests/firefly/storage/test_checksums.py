from firefly.storage import checksums
from tests.firefly.helpers import run_sql, run_successfully
from tests.servers import run_command
from tests.stored_format import FORMATS


def test_checksum_detects_a_changed_byte(tmp_path):
    data_directory, backup_path = tmp_path / "data", tmp_path / "backup"
    run_successfully("restore", FORMATS / "backup-1.sqlite3", "--data", data_directory)
    run_successfully("backup", backup_path, "--data", data_directory)
    content = backup_path.read_bytes()
    backup_path.write_bytes(content.replace(b"Restless goats", b"Restless coats", 1))
    assert (
        "is damaged"
        in run_command("restore", backup_path, "--data", data_directory, "--replace").stderr
    )
    for offset in (0, 17, 60, 63, 68, 71, 99, 100, len(content) - 1):
        backup_path.write_bytes(
            content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :]
        )
        assert not checksums.verify_and_clear_checksum(backup_path), offset
    backup_path.write_bytes(content)
    run_successfully("restore", backup_path, "--data", data_directory, "--replace")
    assert run_sql(data_directory / "ledger.sqlite3", "PRAGMA user_version") == [(0,)]
