"""`DATABASES` entries for SQLite and PostgreSQL."""

from pathlib import Path
from typing import Any

from firefly.storage.data_directory import StartupError

# With the OS defaults, a silently dropped connection blocks for about 15 minutes.
TCP_KEEPALIVE_OPTIONS = {
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
}
SQLITE_PRAGMAS = (
    # On macOS, a plain fsync leaves a commit in the drive's cache.
    "fullfsync=ON",
    "checkpoint_fullfsync=ON",
    "journal_mode=WAL",
    "synchronous=FULL",
    "secure_delete=ON",
)


def build_sqlite_settings(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(path),
        "CONN_MAX_AGE": None,
        # With the defaults, concurrent writes fail instead of queueing.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in SQLITE_PRAGMAS),
        },
    }


def build_postgresql_settings(url: str) -> dict[str, Any]:
    """Build settings from any libpq connection string, including one for a Unix socket."""
    # Import lazily, so that a SQLite installation starts faster and needs no libpq.
    try:
        from psycopg import ProgrammingError, conninfo
    except ImportError as error:
        raise StartupError(
            "DATABASE_URL needs PostgreSQL's client library, libpq, on PATH."
        ) from error
    hint = "DATABASE_URL must be like postgres://user:password@host/name"
    try:
        options = conninfo.conninfo_to_dict(url)
    except ProgrammingError:
        # The original error message would include the password.
        raise StartupError(hint) from None
    if not options.get("dbname"):
        raise StartupError(hint)
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": 5, **TCP_KEEPALIVE_OPTIONS, **options},
    }
