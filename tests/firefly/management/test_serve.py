import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.firefly.helpers import get_error_line
from tests.servers import HttpClient, Server, build_patched_launcher, run_command

FAIL_FONT_WRITE = """
import errno, re
from whitenoise.storage import CompressedManifestStaticFilesStorage as Storage
def save(self, name, content, original=Storage._save):
    saved = original(self, name, content)
    if re.search(r"\\.[0-9a-f]{12}\\.woff2$", name):
        open(self.path(saved), "w").close()
        raise OSError(errno.ENOSPC, "No space left on device")
    return saved
Storage._save = save
"""


def build_file_size_patch(size):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    # The demo must ignore DATABASE_URL, so this one is invalid.
    data_directory = tmp_path_factory.mktemp("demo") / "data"
    with Server(data_directory, "--demo", database_url="x://", use_template=False) as server:
        yield server


def test_port_in_use_prints_one_error_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"Cannot use port {port}" in get_error_line(
            run_command("serve", "--data", tmp_path, "--port", port)
        )


@pytest.mark.parametrize("max_file_size", [0, 20_000])
def test_first_start_on_a_full_disk_prints_one_error_line_and_is_recoverable(
    tmp_path, max_file_size
):
    data_directory = tmp_path / "data"
    result = run_command(
        "serve",
        "--data",
        data_directory,
        "--port",
        0,
        launcher=build_patched_launcher(build_file_size_patch(max_file_size)),
    )
    assert get_error_line(result).startswith("Cannot ")
    with Server(data_directory, use_template=False) as server:
        server.create_host().create_campaign()


def test_truncated_static_file_is_rebuilt_at_next_start(tmp_path):
    data_directory = tmp_path / "data"
    result = run_command(
        "serve",
        "--data",
        data_directory,
        "--port",
        0,
        launcher=build_patched_launcher(FAIL_FONT_WRITE),
    )
    assert get_error_line(result) == f"Cannot write to {data_directory}: No space left on device"
    with Server(data_directory, use_template=False):
        assert min(font.stat().st_size for font in data_directory.rglob("*.woff2")) > 0


def test_restart_preserves_setup_link_and_pending_roll(tmp_path, database_url):
    with Server(tmp_path / "data", database_url=database_url, use_template=False) as server:
        first_link = server.find_printed_link("one-time link")
        server.stop()
        server.start()
        assert HttpClient(server).get(first_link).status == 200
        gm = server.create_host()
        bridge = gm.create_campaign()
        gm.post(f"{bridge}business/cargo_hold/", story="Boots")
        gm.post(f"{bridge}month-end/", question=0, dice=[3, 4])
        gm.post(f"{bridge}roll/", question=1, dice=[3, 5])
        gm.post(f"{bridge}keep/", question=2)
        gm.post(f"{bridge}roll/", question=3, dice=["6+6+1", 2])

        def get_dice_labels():
            page = gm.copy_client().get(bridge).text
            return re.findall(
                r'aria-label="((?:Trait|Wild) .*?)"',
                page[page.index('id="result-') : page.index('id="earlier"')],
            )

        assert (
            get_dice_labels()
            == get_dice_labels()
            == ["Trait die d6: 6, aced, 6, aced, 1, kept", "Wild Die d6: 2"]
        )
        original_labels = get_dice_labels()
        server.stop()
        server.start()
        assert get_dice_labels() == original_labels
        assert "one-time link" not in server.output
    assert "real installation" in get_error_line(
        run_command("serve", "--demo", "--data", server.data_directory)
    )


def test_demo_links_sign_in(demo):
    for label in ("GM:", "Player:", "Player:"):
        client = HttpClient(demo)
        bridge = client.get(demo.find_printed_link(label)).headers["Location"]
        assert "Second Wind" in client.get(bridge).text
    assert HttpClient(demo).get("/link/demo/guess/").status == 404


def test_static_files_support_compression_caching_and_ranges(demo):
    client = HttpClient(demo)
    stylesheet_path = re.search(r"/static/css/hull\.\w+\.css", client.get("/sign-in/").text)[0]
    response = client.get(stylesheet_path)
    assert response.headers["Content-Encoding"] == "gzip"
    assert "immutable" in response.headers["Cache-Control"]
    assert client.get(stylesheet_path, {"If-None-Match": response.headers["ETag"]}).status == 304
    assert client.get(stylesheet_path, {"Range": "bytes=0-1", "Accept-Encoding": ""}).body == b"/*"


def test_more_polls_than_threads_all_receive_a_change(demo):
    gm = HttpClient(demo)
    bridge = gm.get(demo.find_printed_link("GM:")).headers["Location"]
    revision = gm.get(bridge).revision
    with ThreadPoolExecutor(20) as pool:
        polls = [pool.submit(gm.copy_client().poll_for_update, bridge, revision) for _ in range(20)]
        gm.post(f"{bridge}dice/tray/", label="Whistling", expression=" D8 ")
        assert all("Whistling" in poll.result().text for poll in polls)


def test_oversized_request_is_rejected_before_its_body_is_read(demo):
    response = HttpClient(demo).request(
        "POST", "/sign-in/", headers={"Content-Length": str(2**30 + 1)}
    )
    assert (response.status, response.text) == (413, "That is too large. The limit is 1 MB.")


def test_upload_limit_requires_import_permission(demo):
    headers = {"Content-Length": str(10**8)}
    assert HttpClient(demo).request("POST", "/campaigns/import/", headers=headers).status == 413
    gm = HttpClient(demo)
    gm.get(demo.find_printed_link("GM:"))
    assert "is not JSON" in gm.upload_file("/campaigns/import/", b"x" * 2**21).text
    response = gm.request("POST", "/campaigns/import/", headers={"Content-Length": str(2**30 + 1)})
    assert response.text == "That is too large. The limit is 1024 MB."
