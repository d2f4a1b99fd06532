from tests.firefly.helpers import get_error_line
from tests.servers import run_command


def test_unwritable_directory_prints_one_error_line(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write to the data folder" in get_error_line(
        run_command("serve", "--data", tmp_path / "file/x")
    )
