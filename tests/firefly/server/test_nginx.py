"""The server behind nginx, with the configuration from docs/hosting.md."""

import json
import re
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.drills import wait_until
from tests.servers import (
    PASSWORD,
    POLL_WAIT_MARKER,
    REPORT_POLL_WAITS,
    ROOT,
    HttpClient,
    Server,
    build_patched_launcher,
)

NGINX_CONFIG_TEMPLATE = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
http {
  access_log access.log; client_body_temp_path .; proxy_temp_path .;
  fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:%d; %s }
}
"""


@pytest.fixture
def proxy(tmp_path):
    if not shutil.which("nginx"):
        pytest.skip("needs nginx on PATH")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    public_url = f"http://ledger.test:{port}"
    documented_config = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S
    )[1]
    launcher = build_patched_launcher(REPORT_POLL_WAITS)
    with Server(tmp_path / "data", "--public-url", public_url, launcher=launcher) as server:
        documented_config = documented_config.replace("http://127.0.0.1:8000", server.url)
        (tmp_path / "nginx.conf").write_text(NGINX_CONFIG_TEMPLATE % (port, documented_config))
        command = ["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
        with subprocess.Popen(command) as nginx:
            try:
                wait_until((tmp_path / "nginx.pid").exists)
                yield SimpleNamespace(port=port, public_url=public_url, server=server)
            finally:
                nginx.terminate()


def create_client(proxy, cookies=()):
    client = HttpClient(proxy, cookies)
    client.headers.update(Host=proxy.public_url.removeprefix("http://"), Origin=proxy.public_url)
    return client


def create_host(proxy):
    client, link = create_client(proxy), proxy.server.find_printed_link("one-time link")
    client.get(link)
    assert client.post(link, name="Host", password=PASSWORD).status == 302
    return client


def test_sign_in_polling_and_uploads_work_through_nginx(proxy):
    bridge = create_host(proxy).create_campaign()
    gm = create_client(proxy)
    gm.get("/sign-in/")
    assert gm.post("/sign-in/", username="Host", password=PASSWORD).headers["Location"] == "/"
    link = gm.create_invite(bridge)
    assert f'value="{proxy.public_url}{link}"' in gm.get(f"{bridge}people/").text
    player = create_client(proxy).accept_invite(link)

    poll = ThreadPoolExecutor().submit(player.poll_for_update, bridge, player.get(bridge).revision)
    wait_until(lambda: POLL_WAIT_MARKER in proxy.server.output)
    ajax_client = create_client(proxy, gm.cookies)
    ajax_client.headers.update({"HX-Request": "true", "Referer": f"{proxy.public_url}/"})
    roll_response = ajax_client.post(
        f"{bridge}dice/tray/", expression="s8", label="Through the proxy"
    )
    # The client navigates if "to" differs from its path, so "to" must not contain a host.
    assert json.loads(roll_response.text)["to"] in ("", bridge)
    assert "Firefly-Ledger" in roll_response.headers
    assert "Through the proxy" in poll.result().text

    export = gm.get(f"{bridge}settings/export/").text.encode()
    import_response = gm.upload_file("/campaigns/import/", export + b" " * 2**21)
    assert import_response.headers["Location"] == "/crew/2/people/"
    assert gm.upload_file("/sign-in/", bytes(2**21)).text == "That is too large. The limit is 1 MB."


def test_nginx_logs_omit_links_while_the_upstream_is_down(proxy, tmp_path):
    gm = create_host(proxy)
    link = gm.create_invite(gm.create_campaign())
    create_client(proxy).accept_invite(link)
    proxy.server.stop()
    assert [gm.get(path).status for path in (link, "/last/")] == [502, 502]
    for log in (tmp_path / "access.log", tmp_path / "error.log"):
        wait_until(lambda log=log: "/last/" in log.read_text())
        assert "link" not in log.read_text()
