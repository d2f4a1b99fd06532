from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connection

from firefly import cli
from firefly.storage import backups
from firefly.storage.data_directory import StartupError, translate_errors


class Command(BaseCommand):
    help = "Writes the whole installation to one file. The server can keep running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite an existing file")
        cli.add_data_option(parser)

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        database = Path(connection.settings_dict["NAME"])
        if file.resolve() == database:
            raise StartupError(f"{file} is the database itself. Choose another name.")
        if file.exists() and not replace:
            raise StartupError(f"{file} exists. Choose another name, or add --replace.")
        no_data_error = StartupError(
            f"There is nothing to back up in {settings.DATA}. Check --data."
        )
        with translate_errors(f"back up to {file}"), ExitStack() as stack:
            if connection.vendor == "sqlite":
                if not database.exists():
                    raise no_data_error
                stack.enter_context(
                    backups.ensure_readable(database, fallback_directory=file.parent)
                )
            if not backups.has_data():
                raise no_data_error
            backups.write_backup(file)
        self.stdout.write(f"Backed up to {file}")
