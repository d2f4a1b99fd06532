import json
import sqlite3
from contextlib import closing

from tests.servers import PASSWORD, HttpClient, run_command

COPY_WITHOUT_UPGRADING = """
from django.db import connection
from firefly.storage import backups, schema
with backups._open_sqlite_file({path!r}) as file:
    schema.apply_migrations(connection, reference=file)
    tables = set(file.introspection.table_names())
    backups._copy_rows(file, connection, tables)
"""


def run_successfully(*arguments, **options):
    result = run_command(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def sign_in(server, name):
    client = HttpClient(server)
    client.get("/sign-in/")
    assert client.post("/sign-in/", username=name, password=PASSWORD).status == 302
    return client


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def read_campaign_summary(data_directory, database_url):
    code = (
        "import json; from tests import campaign_summary; "
        "print(json.dumps(campaign_summary.summarize_campaign(1)))"
    )
    shell = ["shell", "--no-imports", "-c", code, "--data", data_directory]
    return json.loads(run_successfully(*shell, database_url=database_url))


def get_error_line(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line
