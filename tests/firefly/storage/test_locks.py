import signal

from tests.firefly.helpers import get_error_line
from tests.servers import Server, run_command


def test_second_server_on_one_directory_is_rejected_and_sighup_stops_the_first(tmp_path):
    with Server(tmp_path / "data") as server:
        result = run_command("serve", "--data", tmp_path / "data", "--port", 0)
        assert "A server is running on" in get_error_line(result)
        server.stop(signal.SIGHUP)
        assert server.process.returncode == 0
