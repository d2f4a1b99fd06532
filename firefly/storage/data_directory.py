"""The directory that contains an installation's database, secret key and backups."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import DatabaseError
from platformdirs import user_data_path

from firefly.storage.durability import replace_durably

DATABASE_FILENAME = "ledger.sqlite3"
DEMO_DATABASE_FILENAME = "demo.sqlite3"
SECRET_FILENAME = "secret-key"
STATIC_DIRECTORY_NAME = "static-cache"
APP_FILENAMES = (
    DATABASE_FILENAME,
    DEMO_DATABASE_FILENAME,
    SECRET_FILENAME,
    STATIC_DIRECTORY_NAME,
    "backups",
)


class StartupError(Exception):
    """A fatal error in a management command. The message is printed without a traceback."""


@contextmanager
def translate_errors(operation: str) -> Iterator[None]:
    """Convert an OS or database error to `StartupError("Cannot <operation>: <cause>")`."""
    try:
        yield
    except (OSError, DatabaseError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
        raise StartupError(f"Cannot {operation}: {cause}") from error


def get_data_directory() -> Path:
    configured_path = os.environ.get("FIREFLY_DATA")
    return (
        Path(configured_path).expanduser().resolve()
        if configured_path
        else user_data_path("firefly-ledger", False)
    )


def prepare_directory(directory: Path) -> None:
    try:
        directory.mkdir(parents=True, exist_ok=True)
        probe = directory / f".probe-{os.getpid()}"
        probe.touch()
        probe.unlink()
        # Keep the mode of a directory that has unrelated files. The umask protects the app's files.
        if all(entry.name.startswith(APP_FILENAMES) for entry in directory.iterdir()):
            directory.chmod(0o700)
    except OSError as error:
        raise StartupError(
            f"Cannot write to the data folder {directory}: {error.strerror}. "
            "Choose another with --data."
        ) from error


def load_secret_key(directory: Path) -> str:
    path = directory / SECRET_FILENAME
    if not path.exists():
        # Write and rename, so that a crash cannot leave a partial key.
        temporary_path = directory / f".secret-{os.getpid()}"
        with translate_errors(f"write to the data folder {directory}"):
            try:
                temporary_path.touch(0o600)
                temporary_path.write_text(secrets.token_urlsafe(50))
                replace_durably(temporary_path, path)
            finally:
                temporary_path.unlink(missing_ok=True)
    return path.read_text().strip()


def clear_for_demo(directory: Path) -> None:
    if (directory / DATABASE_FILENAME).exists() or (directory / SECRET_FILENAME).exists():
        raise StartupError(
            f"{directory} holds a real installation. Give the demo another --data folder."
        )
    prepare_directory(directory)
    for path in directory.glob(f"{DEMO_DATABASE_FILENAME}*"):
        path.unlink()
