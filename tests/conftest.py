import os
from contextlib import nullcontext

import pytest
from django.core.cache import cache
from django.db.models import FETCH_RAISE
from hypothesis import HealthCheck, settings

from tests.game import Game
from tests.servers import InstallationTemplate, Server, create_temporary_postgres

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Every fixture that reads DATABASE_URL is one of these, or depends on one.
DATABASE_FIXTURES = {"db", "transactional_db", "django_db_setup", "database_url", "site"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_xdist_auto_num_workers(config):
    """Runs `-k`, `-s` or a single file in-process, since each worker takes seconds to start."""
    is_single_file = len(config.args) == 1 and ".py" in config.args[0]
    if is_single_file or config.option.keyword or config.option.capture == "no":
        return 0
    # The extra worker uses the CPU while browser and server tests wait.
    return os.process_cpu_count() + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        directory = item.nodeid.removeprefix("tests/").partition("/")[0]
        if directory in ("browser", "firefly"):
            item.add_marker("slow")
        uses_database = DATABASE_FIXTURES & {*item.fixturenames}
        uses_database = uses_database or item.get_closest_marker("django_db")
        if directory in ("browser", "firefly", "rules") and not uses_database:
            item.add_marker("database_independent")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def installation_template(tmp_path_factory):
    with InstallationTemplate(tmp_path_factory.mktemp("template")) as Server.template:
        yield


@pytest.fixture(autouse=True)
def clear_rate_limits():
    cache.clear()


@pytest.fixture
def game(db):
    return Game()


@pytest.fixture
def postgres_url():
    url = os.environ.get("TEST_POSTGRES_URL")
    if not url:
        pytest.skip("needs a PostgreSQL server: set TEST_POSTGRES_URL")
    with create_temporary_postgres(url) as temporary_url:
        yield temporary_url


def create_temporary_database():
    """Return a context manager for a server's database URL, which is empty on SQLite."""
    url = os.environ.get("DATABASE_URL", "")
    return create_temporary_postgres(url) if url.startswith("postgres") else nullcontext("")


@pytest.fixture
def database_url():
    with create_temporary_database() as url:
        yield url


@pytest.fixture(autouse=True, scope="session")
def forbid_lazy_fetches():
    """Reading a relation or a deferred field that no query selected raises FieldFetchBlocked."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.db.models.query.DEFAULT_FETCH_MODE", FETCH_RAISE)
        yield
