import shutil
import sqlite3
from contextlib import closing

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from tests import campaign_summary
from tests.firefly.helpers import (
    COPY_WITHOUT_UPGRADING,
    read_campaign_summary,
    run_sql,
    run_successfully,
    sign_in,
)
from tests.servers import HttpClient, Server
from tests.stored_format import FORMATS


@pytest.mark.parametrize(
    ("name", "gm_name"), [("1", "Demo GM"), ("1-busy", "Busy GM"), ("2", "Demo GM")]
)
def test_old_installation_migrates_with_the_same_campaign_summary(
    tmp_path, database_url, name, gm_name
):
    data_directory = tmp_path / "data"
    data_directory.mkdir()
    old_path = shutil.copyfile(
        FORMATS / f"backup-{name}.sqlite3", data_directory / "ledger.sqlite3"
    )
    if database_url:
        code = COPY_WITHOUT_UPGRADING.format(path=str(old_path))
        run_successfully("shell", "-c", code, "--data", data_directory, database_url=database_url)
    with Server(data_directory, database_url=database_url) as server:
        client = sign_in(server, gm_name)
        assert client.get("/crew/1/").status == 200
        export = client.get("/crew/1/settings/export/").text
    (backup,) = (data_directory / "backups").glob("before-migration-*")
    migration_query = "SELECT name FROM django_migrations WHERE app = 'campaigns' ORDER BY name"
    expected = [("0001_initial",), ("0002_version_2",)][: int(name[0])]
    assert run_sql(backup, migration_query) == expected
    assert read_campaign_summary(
        data_directory, database_url
    ) == campaign_summary.load_expected_summary(name)
    run_successfully(
        "backup", tmp_path / "after", "--data", data_directory, database_url=database_url
    )
    ((size,),) = run_sql(tmp_path / "after", "SELECT stored_bytes FROM campaigns_campaign")
    assert len(export.encode()) <= size < 1.3 * len(export.encode())


def test_server_backs_up_before_migrating(tmp_path, database_url):
    data_directory = tmp_path / "data"
    run_successfully(
        "restore", FORMATS / "backup-1.sqlite3", "--data", data_directory, database_url=database_url
    )
    run_successfully("migrate", "axes", "zero", "--data", data_directory, database_url=database_url)
    with Server(data_directory, database_url=database_url) as server:
        sign_in(server, "Demo GM")
    (backup,) = (data_directory / "backups").glob("before-migration-*")
    assert run_sql(backup, "SELECT cash FROM campaigns_crew") == [(2104,)]
    assert run_sql(backup, "SELECT * FROM django_migrations WHERE app = 'axes'") == []


def test_pending_rolls_of_version_2_keep_their_members(tmp_path):
    run_successfully("restore", FORMATS / "backup-2.sqlite3", "--data", tmp_path)

    def get_member_names(table, condition="1"):
        query = f"""
            SELECT account.name FROM campaigns_{table} AS waiting
            JOIN campaigns_membership AS member ON member.id = waiting.member_id
            JOIN campaigns_user AS account ON account.id = member.user_id
            WHERE {condition} ORDER BY waiting.id
        """
        return [name for (name,) in run_sql(tmp_path / "ledger.sqlite3", query)]

    assert get_member_names("call") == ["Demo GM", "Demo GM", "Demo O’Dell"]
    assert get_member_names("procedure") == ["Demo Player", "Demo Third"]
    assert get_member_names("event", "text LIKE 'Support%'") == ["Demo O’Dell", "Demo Third"]


def test_confusable_names_still_sign_in_after_migration(tmp_path):
    names, data_directory = ["GM", "GM\u200d", "O’Dell", "O'Dell"], tmp_path / "data"
    data_directory.mkdir()
    database = shutil.copyfile(FORMATS / "backup-2.sqlite3", data_directory / "ledger.sqlite3")
    with closing(sqlite3.connect(database)) as connection, connection:
        for index, name in enumerate(names):
            password = PBKDF2PasswordHasher().encode(f"password {index}", "salt", iterations=1)
            connection.execute(
                "INSERT INTO campaigns_user (name, handle, password, is_host, may_create)"
                " VALUES (?, ?, ?, 0, 0)",
                (name, name.casefold(), password),
            )
    with Server(data_directory) as server:
        for index, name in enumerate(names):
            client = HttpClient(server)
            client.get("/sign-in/")
            response = client.post("/sign-in/", username=name, password=f"password {index}")
            assert response.status == 302, name
