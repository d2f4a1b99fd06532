import shutil
import signal
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from campaigns.journal.size import MAX_FILE_BYTES
from tests.browser.page_actions import click_and_wait
from tests.drills import wait_until
from tests.servers import Server

# Only proxy_pass is set, to test nginx's default buffering, timeouts and headers.
NGINX_CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
http {
  access_log off; client_body_temp_path .; proxy_temp_path .;
  fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen 127.0.0.1:%d ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location / { proxy_pass %s; }
  }
}
"""


def test_live_updates_work_through_nginx_over_https(tmp_path, open_page):
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("needs nginx and openssl on PATH")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    public_url = f"https://localhost:{port}"
    openssl_command = (
        "openssl req -x509 -new -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    )
    subprocess.run(openssl_command.split(), cwd=tmp_path, check=True, capture_output=True)
    with Server(tmp_path / "data", "--demo", "--public-url", public_url) as server:
        (tmp_path / "nginx.conf").write_text(NGINX_CONFIG % (port, server.url))
        nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"])
        try:
            wait_until(lambda: (tmp_path / "nginx.pid").exists())
            gm = open_page(public_url + server.find_printed_link("GM:"), ignore_https_errors=True)
            player = open_page(
                public_url + server.find_printed_link("Player:"), ignore_https_errors=True
            )
            click_and_wait(player, "Deliver all")
            expect(gm.locator(".news")).to_contain_text("Delivered at Greenleaf")
        finally:
            nginx.terminate()
            nginx.wait()


def test_open_page_reconnects_after_server_crash(tmp_path, database_url, open_page):
    with Server(tmp_path / "data", database_url=database_url) as server:
        gm = server.create_host()
        bridge_path = gm.create_campaign()
        page = open_page(server.url + bridge_path, gm)
        server.stop(signal.SIGKILL)
        expect(page.locator("#connection")).to_contain_text("Connection lost")
        server.start()
        gm.copy_client().post(f"{bridge_path}dice/tray/", expression="s8", label="After the crash")
        expect(page.locator(".news")).to_contain_text("After the crash")
        expect(page.locator("#connection")).to_be_empty()


def test_oversized_file_fails_client_side_validation(site, open_page, tmp_path):
    server, host, _ = site
    page = open_page(f"{server.url}/campaigns/import/", host)
    with (tmp_path / "huge.json").open("wb") as oversized_file:
        oversized_file.truncate(MAX_FILE_BYTES + 1)
    page.get_by_label("Campaign file").set_input_files(oversized_file.name)
    message = page.get_by_label("Campaign file").evaluate("field => field.validationMessage")
    assert message == "That is too large. The limit is 1024 MB."
