import re
import sys
import tomllib

import pytest
from django.db.utils import ConnectionHandler
from packaging.requirements import Requirement

from firefly.storage import databases
from firefly.storage.data_directory import StartupError
from tests.firefly.helpers import get_error_line
from tests.servers import ROOT, Server, run_command


@pytest.mark.parametrize("pragma", ["fullfsync", "checkpoint_fullfsync", "secure_delete"])
def test_sqlite_connection_enables_pragma(db, tmp_path, pragma):
    database = ConnectionHandler(
        {"default": databases.build_sqlite_settings(tmp_path / "database")}
    )["default"]
    assert database.cursor().execute(f"PRAGMA {pragma}").fetchone() == (1,)
    database.close()


def test_compose_database_url_uses_the_shared_socket():
    url = re.search(r"DATABASE_URL: (\S+)", (ROOT / "docker-compose.yml").read_text())[1]
    assert databases.build_postgresql_settings(url)["OPTIONS"]["host"] == "/var/run/postgresql"


@pytest.mark.parametrize("url", ["mysql://me:hush@host/name", "postgres://me:hush@host"])
def test_invalid_database_url_prints_one_error_line_without_the_password(tmp_path, url):
    line = get_error_line(run_command("serve", "--data", tmp_path, database_url=url))
    assert (line.startswith("DATABASE_URL must be like"), "hush" in line) == (True, False)


@pytest.mark.parametrize(
    ("machine", "expected_extras"), [("ARM64", {"pool"}), ("AMD64", {"binary", "pool"})]
)
def test_psycopg_binary_is_required_on_windows_only_for_amd64(machine, expected_extras):
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    marker_environment = {"sys_platform": "win32", "platform_machine": machine}
    requirements = [
        requirement
        for requirement in map(Requirement, dependencies)
        if requirement.name == "psycopg"
    ]
    applicable = [
        requirement
        for requirement in requirements
        if not requirement.marker or requirement.marker.evaluate(marker_environment)
    ]
    assert {extra for requirement in applicable for extra in requirement.extras} == expected_extras


def test_missing_libpq_raises_startup_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StartupError, match="libpq"):
        databases.build_postgresql_settings("postgres://me@host/name")


def test_sqlite_server_runs_without_psycopg(tmp_path):
    (tmp_path / "psycopg.py").write_text("raise ImportError('no pq wrapper available')")
    with Server(tmp_path / "data", use_template=False, PYTHONPATH=str(tmp_path)) as server:
        gm = server.create_host()
        assert "Second Wind" in gm.get(gm.create_campaign()).text
