"""Runs the server in a subprocess, and provides an HTTP client for it."""

import gzip
import http.client
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psycopg

from firefly.storage.data_directory import DATABASE_FILENAME, STATIC_DIRECTORY_NAME

ROOT = Path(__file__).resolve().parent.parent
PASSWORD = "shiny and long"
MANAGE = (sys.executable, ROOT / "manage.py")
# Behind a proxy, the first address printed is the proxy's own.
LISTENING_PATTERN = r"(?s).* at http://[^:/]+:(\d+)/"
PATCHED_LAUNCHER_TEMPLATE = """
import sys
sys.path.insert(0, {root!r})
import django
def setup(original=django.setup, **options):
    django.setup = original
    original(**options)
    exec({code!r}, {{}})
django.setup = setup
from firefly.cli import main
main()
"""
# Prints POLL_WAIT_MARKER when a long poll blocks, and extends the poll timeout to an hour.
POLL_WAIT_MARKER = "Poll is waiting"
REPORT_POLL_WAITS = f"""
from unittest.mock import patch
from campaigns.journal.notifications import broker
def watch_campaign(*arguments, original=broker.watch_campaign, **options):
    future = original(*arguments, **options)
    if not future.done():
        print({POLL_WAIT_MARKER!r}, flush=True)
    return future
broker.watch_campaign = watch_campaign
patch("firefly.server.gateway.POLL_TIMEOUT_SECONDS", 3600).start()
"""
USE_FAST_PASSWORD_HASHER = """
from django.conf import settings
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
"""


def build_environment(database_url="", **environment):
    excluded_prefixes = ("FIREFLY_", "DJANGO_", "DATABASE_URL")
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(excluded_prefixes)
    }
    return inherited | {"DATABASE_URL": database_url, "FIREFLY_DISCORD_URL": "off", **environment}


def build_patched_launcher(*lines):
    """Return a launcher that executes `lines` after django.setup()."""
    return (
        sys.executable,
        "-c",
        PATCHED_LAUNCHER_TEMPLATE.format(root=str(ROOT), code="\n".join(lines)),
    )


def run_command(*arguments, database_url="", launcher=MANAGE, **environment):
    command = [*launcher, *map(str, arguments)]
    env = build_environment(database_url, **environment)
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)


@contextmanager
def create_temporary_postgres(url):
    """Yield the URL of an empty database on the server at `url`, and drop it on exit."""
    name = f"firefly_temporary_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(url, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class InstallationTemplate(ExitStack):
    """Caches the migrated database and the static files that a first start takes seconds to build.

    Each is built on first use. Closing the template drops its PostgreSQL database.
    """

    def __init__(self, directory):
        super().__init__()
        self.directory, self.postgres_url = directory, ""

    def copy_to(self, server):
        """Adds the static files and the database that `server` lacks, and overwrites nothing."""
        is_new_directory = not server.data_directory.exists()
        if not (self.directory / STATIC_DIRECTORY_NAME).exists():
            self._build(database_url="")
        if not (server.data_directory / STATIC_DIRECTORY_NAME).exists():
            shutil.copytree(
                self.directory / STATIC_DIRECTORY_NAME,
                server.data_directory / STATIC_DIRECTORY_NAME,
            )
        if "--demo" in server.options:
            return
        if database_url := server.env["DATABASE_URL"]:
            self._copy_postgres_database(database_url)
        elif is_new_directory:
            shutil.copy(self.directory / DATABASE_FILENAME, server.data_directory)

    def _build(self, database_url):
        code = (
            "from firefly.management.commands.serve import Command\n"
            "Command().prepare_installation()"
        )
        arguments = ["shell", "--no-imports", "-c", code, "--data", self.directory]
        result = run_command(*arguments, database_url=database_url, FIREFLY_SERVING="1")
        assert result.returncode == 0, result.stderr

    def _copy_postgres_database(self, database_url):
        with psycopg.connect(database_url) as connection:
            if connection.execute("SELECT to_regclass('django_migrations')").fetchone()[0]:
                return
        admin_url = urlsplit(database_url)._replace(path="/postgres").geturl()
        if not self.postgres_url:
            self.postgres_url = self.enter_context(create_temporary_postgres(admin_url))
            self._build(self.postgres_url)
        source, target = (urlsplit(url).path[1:] for url in (self.postgres_url, database_url))
        with psycopg.connect(admin_url, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {target} WITH (FORCE)")
            admin.execute(f"CREATE DATABASE {target} TEMPLATE {source}")


class Server:
    # An InstallationTemplate under pytest. Benchmarks and full drills run without one.
    template = None

    def __init__(
        self,
        data_directory,
        *options,
        database_url="",
        launcher=MANAGE,
        use_template=True,
        **environment,
    ):
        self.data_directory, self.options, self.port = Path(data_directory), options, 0
        self.use_template = use_template
        self.env = build_environment(database_url, **environment)
        self.launcher = launcher
        self.log_path = self.data_directory.with_name(
            f"{self.data_directory.name}-{secrets.token_hex(3)}.log"
        )

    def start(self):
        """Start the server. A restart reuses the port, so that clients can reconnect."""
        arguments = [
            "serve",
            "--data",
            self.data_directory,
            "--port",
            str(self.port),
            *self.options,
        ]
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [*self.launcher, *arguments],
                env=self.env,
                stdout=log,
                stderr=log,
                cwd=self.data_directory.parent,
                start_new_session=True,
            )
        deadline = time.monotonic() + 90
        while not (match := re.match(LISTENING_PATTERN, self.output)):
            assert self.process.poll() is None, self.output
            assert time.monotonic() < deadline, self.output
            time.sleep(0.01)
        self.port = int(match[1])
        self.url = f"http://127.0.0.1:{self.port}"
        assert HttpClient(self).get("/healthz").status == 200, self.output
        return self

    @property
    def output(self):
        return self.log_path.read_text()

    def find_printed_link(self, label):
        return urlsplit(re.search(rf"{label}.*?(https?://\S+)", self.output)[1]).path

    def stop(self, signal_number=signal.SIGTERM):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal_number)
        self.process.wait(30)

    def __enter__(self):
        if self.template and self.use_template:
            self.template.copy_to(self)
        try:
            return self.start()
        except BaseException:
            self.stop(signal.SIGKILL)
            raise

    def __exit__(self, *exception_info):
        self.stop(signal.SIGKILL)

    def create_host(self, **headers):
        host, link = HttpClient(self), self.find_printed_link("one-time link")
        host.headers.update(headers)
        host.get(link)
        assert host.post(link, name="Host", password=PASSWORD).status == 302
        return host


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        is_compressed = self.headers.get("Content-Encoding") == "gzip"
        return (gzip.decompress(self.body) if is_compressed else self.body).decode()

    def get_field_value(self, name):
        return re.search(rf'name="{name}" value="([^"]*)"', self.text)[1]

    @property
    def revision(self):
        return re.search(r'data-revision="(\d+)"', self.text)[1]


class HttpClient:
    """An HTTP client with a cookie jar and one persistent connection."""

    def __init__(self, server, cookies=()):
        self.server, self.cookies, self.headers = server, dict(cookies), {}
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)

    def copy_client(self, server=None):
        return HttpClient(server or self.server, self.cookies)

    @property
    def session_headers(self):
        csrf_token = next((value for name, value in self.cookies.items() if "csrf" in name), "")
        cookie_header = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return {
            "Cookie": cookie_header,
            "X-CSRFToken": csrf_token,
            "Accept-Encoding": "gzip",
            **self.headers,
        }

    def request(self, method, path, body=None, headers=()):
        try:
            self.connection.request(method, path, body, self.session_headers | dict(headers))
            raw_response = self.connection.getresponse()
            response = Response(raw_response.status, raw_response.headers, raw_response.read())
        except OSError, http.client.HTTPException:
            self.connection.close()
            raise
        for header in response.headers.get_all("Set-Cookie", ()):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(header).items()}
        return response

    def get(self, path, headers=()):
        return self.request("GET", path, headers=headers)

    def post(self, path, /, **data):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.request("POST", path, urlencode(data, doseq=True), headers)

    def upload_file(self, path, data):
        part_header = (
            b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.json"\r\n\r\n'
        )
        headers = {"Content-Type": "multipart/form-data; boundary=edge"}
        return self.request("POST", path, part_header + data + b"\r\n--edge--\r\n", headers)

    def poll_for_update(self, path, revision):
        return self.get(path, {"Live-After": revision, "HX-Request": "true"})

    def create_campaign(self, **values):
        """Create a campaign, and return the path of its bridge page."""
        form = {"name": "Drift", "ship": "Second Wind", "captain": "Flint", "economy": "both"}
        response = self.post("/campaigns/new/", **form | values)
        assert response.status == 302, response.text
        return response.headers["Location"]

    def create_invite(self, bridge):
        self.post(f"{bridge}people/invite/")
        return re.search(r"/link/join/[\w-]+/", self.get(f"{bridge}people/").text)[0]

    def accept_invite(self, link, name="Player", character_name="Flint"):
        match = re.search(rf'<option value="(\d+)">{character_name} ', self.get(link).text)
        response = self.post(
            link, name=name, password=PASSWORD, character=match[1] if match else ""
        )
        assert response.status == 302, response.text
        return self
