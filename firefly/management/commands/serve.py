import os
import shutil
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import connection
from django.urls import reverse

from campaigns import demo
from campaigns.actions import accounts
from campaigns.http import addresses
from campaigns.journal.compaction import compact_database
from campaigns.models import User
from firefly import cli
from firefly.server import background
from firefly.storage import backups, locks, schema
from firefly.storage.data_directory import StartupError, translate_errors


def create_listener(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise StartupError(f"{port} is not a port. Choose one from 1 to 65535 with --port.")
    try:
        return socket.create_server(
            ("0.0.0.0" if settings.LAN else "127.0.0.1", port), backlog=2048
        )
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise StartupError(
            f"Cannot use port {port}: {cause}. Choose another with --port."
        ) from error


def migrate_database() -> None:
    with translate_errors("open the database"):
        if connection.vendor == "postgresql":
            # Serialize migrations across hosts. Closing the connection releases the lock.
            connection.cursor().execute("SELECT pg_advisory_lock(hashtext('firefly-ledger'))")
        if schema.has_pending_migrations(connection) and backups.has_data():
            backups.create_backup("before-migration")
        schema.apply_migrations(connection)
        compact_database(offline=True)


def collect_static_files() -> None:
    ignore_patterns = ["htmax*", "htmx-4*", "ext", "i18n", "*.txt", "*.md", "gis"]
    with translate_errors(f"write to {settings.DATA}"):
        try:
            call_command(
                "collectstatic", interactive=False, verbosity=0, ignore_patterns=ignore_patterns
            )
        except BaseException:
            # Otherwise the next start would treat a partially written file as up to date.
            shutil.rmtree(settings.STATIC_ROOT, ignore_errors=True)
            raise


class Command(BaseCommand):
    help = "Migrates the database and serves the app."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False
        cli.add_data_option(parser)
        cli.add_serving_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        workers = options["workers"]
        if workers < 1 or (workers > 1 and connection.vendor == "sqlite"):
            raise StartupError(
                "SQLite takes one worker. For more, set DATABASE_URL to a PostgreSQL."
            )
        listener = create_listener(options["port"])
        with locks.lock_sqlite_database("Use that one, or choose another --data folder."):
            self.prepare_installation()
            with translate_errors("write to the database"):
                self.print_links(listener.getsockname()[1])
            connection.close()
            self.run_server(listener, workers)

    def prepare_installation(self) -> None:
        backups.delete_stale_directories(settings.DATA)
        backups.delete_stale_directories(settings.DATA / "backups")
        migrate_database()
        collect_static_files()

    def print_links(self, port: int) -> None:
        base_url = addresses.get_base_url(port)
        lines = [f"Firefly Ledger is at {base_url}/ (Ctrl-C stops it)"]
        if settings.PUBLIC_URL:
            lines.append(f"Point the tunnel or proxy at http://127.0.0.1:{port}/")
        if settings.DEMO:
            lines.append("This is the demo: nothing here is kept.")
            for label, user in demo.build_demo().items():
                lines.append(
                    f"{label}: {base_url}{reverse('demo', args=[demo.build_sign_in_token(user)])}"
                )
        else:
            lines.append(f"Data folder: {settings.DATA}")
            if not User.objects.filter(is_host=True).exists():
                setup_path = reverse("set_up", args=[accounts.issue_link(None)])
                lines.append(
                    f"Make the host's account at this one-time link: {base_url}{setup_path}"
                )
        self.stdout.write("\n".join(lines))
        self.stdout.flush()

    def run_server(self, listener: socket.socket, workers: int) -> None:
        # Import after collectstatic: WhiteNoise scans the static files at import time.
        from firefly.asgi import application

        if sys.platform == "win32":
            from firefly.server import uvicorn_server as server
        else:
            from firefly.server import gunicorn_server as server
        server.run_server(application, listener, workers, background.start_background_threads)
