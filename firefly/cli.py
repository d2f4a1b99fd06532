"""The command-line entry point. Options that affect settings are parsed before Django starts."""

import argparse
import os
import secrets
import shutil
import sys
import tempfile
from contextlib import ExitStack

from django.core.management import execute_from_command_line

from firefly.storage import data_directory

USAGE = """Firefly Ledger. Each command takes --help, and --data DIR.

  serve                 serve the app; --demo serves a demo, --lan lets phones in
  backup FILE           write the whole installation to one file
  restore FILE          load such a file
  password_link [NAME]  print a one-time link that sets the host's password, or NAME's
  help                  list Django's own commands too"""


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the folder for the database and secret")


def add_address_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--public-url", metavar="URL", help="the address of a tunnel or proxy")
    parser.add_argument(
        "--trusted-proxy",
        metavar="ADDRESS",
        action="append",
        help="a proxy on another machine, by address or network; may be repeated",
    )


def add_serving_options(parser: argparse.ArgumentParser) -> None:
    add_address_options(parser)
    parser.add_argument(
        "--workers",
        type=int,
        default=os.environ.get("FIREFLY_WORKERS", "1"),
        help="server processes (1); more need PostgreSQL",
    )
    parser.add_argument("--port", type=int, default=8000, help="the port (8000)")
    parser.add_argument("--lan", action="store_true", help="let phones on this network connect")
    parser.add_argument("--demo", action="store_true", help="serve a throwaway demo campaign")


def _start_demo(options: argparse.Namespace, cleanup: ExitStack) -> None:
    with data_directory.translate_errors("make a folder for the demo"):
        directory = options.data or tempfile.mkdtemp(prefix="firefly-demo-")
    if not options.data:
        cleanup.callback(_remove_unless_forked, directory, os.getpid())
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(
        FIREFLY_DATA=directory, FIREFLY_DEMO="1", FIREFLY_SECRET_KEY=secrets.token_urlsafe(50)
    )
    data_directory.clear_for_demo(data_directory.get_data_directory())


def _remove_unless_forked(directory: str, owner_pid: int) -> None:
    # A forked gunicorn worker also runs this callback when it exits.
    if os.getpid() == owner_pid:
        shutil.rmtree(directory, ignore_errors=True)


def _export_options(options: argparse.Namespace) -> None:
    values = vars(options)
    variables = {
        "FIREFLY_DATA": values.get("data"),
        "FIREFLY_LAN": values.get("lan") and "1",
        "FIREFLY_PUBLIC_URL": values.get("public_url"),
        "FIREFLY_TRUSTED_PROXIES": ",".join(values.get("trusted_proxy") or ()),
    }
    os.environ.update({name: value for name, value in variables.items() if value})


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "firefly.settings")
    os.umask(0o077)
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        return print(USAGE)
    is_serving = sys.argv[1] == "serve"
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    add_data_option(parser)
    (add_serving_options if is_serving else add_address_options)(parser)
    options, remaining_arguments = parser.parse_known_args()
    _export_options(options)
    if is_serving:
        os.environ["FIREFLY_SERVING"] = "1"
    elif sys.argv[1] == "backup":
        # The data directory may be full or read-only, and a backup needs no persistent secret key.
        os.environ.update(FIREFLY_BACKING_UP="1", FIREFLY_SECRET_KEY=secrets.token_urlsafe(50))
    with ExitStack() as cleanup:
        try:
            if is_serving and options.demo:
                _start_demo(options, cleanup)
            execute_from_command_line(
                sys.argv if is_serving else [sys.argv[0], *remaining_arguments]
            )
        except data_directory.StartupError as error:
            sys.exit(str(error))
