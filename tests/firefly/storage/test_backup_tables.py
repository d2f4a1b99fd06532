"""Backups contain password hashes and no other credential."""

import shutil

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import Client

from campaigns.actions import accounts, discord, members, walls
from campaigns.discord import address
from campaigns.models import SignInLink, Wall, Webhook
from firefly.storage import backups
from firefly.storage.backup_tables import EXCLUDED_TABLES, INCLUDED_TABLES
from tests import fake_discord
from tests.firefly.helpers import COPY_WITHOUT_UPGRADING, run_sql, run_successfully, sign_in
from tests.servers import HttpClient, Server
from tests.stored_format import FORMATS

CREDENTIAL_COLUMNS = {
    "django_session": "session_key",
    "campaigns_invite": "token",
    "campaigns_wall": "token",
    "campaigns_signinlink": "seed",
    "campaigns_webhook": "address",
}
COUNT_ROWS = f"""
from django.db import connection
cursor = connection.cursor()
for table in {list(CREDENTIAL_COLUMNS)}:
    cursor.execute(f"SELECT count(*) FROM {{table}}")
    if cursor.fetchone()[0]:
        print(table)
"""
NOTICE = "Renew your links"


def find_in_file(path, values):
    content = path.read_bytes()
    return [value for value in values if value.encode() in content]


@pytest.fixture
def old_backup(tmp_path):
    return shutil.copyfile(FORMATS / "backup-2.sqlite3", tmp_path / "old")


def read_credentials(path):
    return [
        value
        for table, column in CREDENTIAL_COLUMNS.items()
        for (value,) in run_sql(path, f"SELECT {column} FROM {table}")
    ]


def list_tables_with_credentials(data_directory, database_url):
    shell = ["shell", "--no-imports", "-c", COUNT_ROWS, "--data", data_directory]
    return run_successfully(*shell, database_url=database_url).split()


def test_every_table_of_every_schema_version_is_classified(db):
    tables, loader = set(connection.introspection.table_names()), MigrationLoader(connection)
    for key in (key for key in loader.graph.nodes if key[0] == "campaigns"):
        tables |= {model._meta.db_table for model in loader.project_state(key).apps.get_models()}
    assert tables == INCLUDED_TABLES ^ EXCLUDED_TABLES, "Update firefly/storage/backup_tables.py"


def test_included_tables_reference_only_included_tables():
    referenced = {
        field.related_model._meta.db_table
        for model in apps.get_models()
        for field in model._meta.fields
        if model._meta.db_table in INCLUDED_TABLES and field.is_relation
    }
    assert referenced <= INCLUDED_TABLES


def test_backup_contains_password_hashes_and_no_other_credential(transactional_db, game, tmp_path):
    invite = members.create_invite(game.gm)
    walls.open_wall(game.gm)
    accounts.issue_link(game.player.member.user, game.gm.member.user)
    discord.connect_webhook(game.gm, address=address.parse_webhook_url(fake_discord.WEBHOOK_URL))
    # The failed attempt is recorded with its path.
    Client().post(f"/link/join/{invite.token}/sign-in/", {"username": "a", "password": "b"})
    credentials = [
        game.create_client(game.gm).cookies[settings.SESSION_COOKIE_NAME].value,
        invite.token,
        Wall.objects.get().token,
        *SignInLink.objects.values_list("seed", "digest").get(),
        Webhook.objects.get().address,
    ]
    password_hash = game.gm.member.user.password
    backups.write_backup(tmp_path / "backup")
    assert find_in_file(tmp_path / "backup", [*credentials, password_hash]) == [password_hash]


def test_upgrade_revokes_sessions_and_links_and_keeps_webhooks(tmp_path, database_url, old_backup):
    data_directory, credentials = tmp_path / "data", read_credentials(old_backup)
    data_directory.mkdir()
    if database_url:
        code = COPY_WITHOUT_UPGRADING.format(path=str(old_backup))
        run_successfully("shell", "-c", code, "--data", data_directory, database_url=database_url)
    else:
        shutil.copyfile(old_backup, data_directory / "ledger.sqlite3")
    ((wall_token,),) = run_sql(old_backup, "SELECT token FROM campaigns_wall")
    with Server(data_directory, database_url=database_url) as server:
        assert list_tables_with_credentials(data_directory, database_url) == ["campaigns_webhook"]
        assert HttpClient(server).get(f"/link/wall/{wall_token}/").status == 404
        assert "If a backup was ever shared" in sign_in(server, "Demo GM").get("/crew/1/").text
    (backup,) = (data_directory / "backups").glob("before-migration-*")
    assert len(credentials) == 7
    assert find_in_file(backup, credentials) == []


def test_restore_drops_old_credentials_and_notifies_the_gm(tmp_path, database_url, old_backup):
    data_directory, credentials = tmp_path / "data", read_credentials(old_backup)
    # Sessions of the replaced installation would identify the restored accounts by id.
    with Server(data_directory, database_url=database_url) as server:
        server.create_host()
    run_successfully(
        "restore", old_backup, "--replace", "--data", data_directory, database_url=database_url
    )
    assert list_tables_with_credentials(data_directory, database_url) == []
    for path in data_directory.glob("ledger.sqlite3*"):
        assert find_in_file(path, credentials) == []
    with Server(data_directory, database_url=database_url) as server:
        gm = sign_in(server, "Demo GM")
        assert "restored from a backup" in gm.get("/crew/1/").text
        assert NOTICE not in sign_in(server, "Demo Player").get("/crew/1/").text
        assert gm.post("/crew/1/renewal/dismiss/").status == 302
        assert NOTICE not in gm.get("/crew/1/").text
