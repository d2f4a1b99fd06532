from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from firefly import cli
from firefly.storage import backups, locks
from firefly.storage.data_directory import translate_errors

STOP_SERVER_HINT = "Stop it before you restore."


class Command(BaseCommand):
    help = "Loads a backup into SQLite or, given DATABASE_URL, into PostgreSQL."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite what is there now")
        cli.add_data_option(parser)

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        with locks.lock_sqlite_database(STOP_SERVER_HINT), translate_errors(f"restore {file}"):
            locks.require_no_server_on_postgresql(STOP_SERVER_HINT)
            previous_data_path = backups.restore_backup(file, replace=replace)
        self.stdout.write(f"Restored {file}")
        self.stdout.write(
            "Everybody must sign in again. Each GM's bridge lists the links and webhooks to renew."
        )
        if previous_data_path:
            self.stdout.write(f"What it replaced is in {previous_data_path}")
