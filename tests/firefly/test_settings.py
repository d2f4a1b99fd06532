from tests.servers import Server, run_command

PRINT_COOKIE_NAMES = """
from django.conf import settings
print(settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME, settings.NOTICE_COOKIE_NAME)
"""
URL = "https://ledger.example.org"


def get_cookie_names(data_directory, **environment):
    arguments = ["shell", "--no-imports", "-c", PRINT_COOKIE_NAMES, "--data", data_directory]
    result = run_command(*arguments, **environment)
    assert result.returncode == 0, result.stderr
    return set(result.stdout.split())


def test_cookies_of_two_installations_do_not_collide(tmp_path):
    with Server(tmp_path / "first") as first, Server(tmp_path / "second") as second:
        first_host, second_host = first.create_host(), second.create_host()
        assert len(first_host.cookies) == 3
        assert first_host.cookies.keys().isdisjoint(second_host.cookies)
        first_host.cookies |= second_host.cookies
        for server in (first, second):
            assert first_host.copy_client(server).get("/host/").status == 200


def test_cookie_names_are_stable_and_depend_on_the_secret_and_the_database(tmp_path):
    original, copy = tmp_path / "original", tmp_path / "copy"
    names = get_cookie_names(original, FIREFLY_SECRET_KEY="one")
    assert names == get_cookie_names(original, FIREFLY_SECRET_KEY="one")
    assert names.isdisjoint(get_cookie_names(original, FIREFLY_SECRET_KEY="two"))
    assert names.isdisjoint(get_cookie_names(copy, FIREFLY_SECRET_KEY="one"))


def test_demo_cookie_names_are_distinct_and_independent_of_the_secret(tmp_path):
    names = get_cookie_names(tmp_path, FIREFLY_DEMO="1", FIREFLY_SECRET_KEY="one")
    assert names == get_cookie_names(tmp_path, FIREFLY_DEMO="1", FIREFLY_SECRET_KEY="two")
    assert names.isdisjoint(get_cookie_names(tmp_path, FIREFLY_SECRET_KEY="one"))


def test_deployment_check_reports_no_warnings(tmp_path):
    result = run_command(
        "check", "--deploy", "--fail-level", "WARNING", "--data", tmp_path, "--public-url", URL
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_secret_key_may_start_with_a_dollar_sign(tmp_path):
    code = "from django.conf import settings; print(settings.SECRET_KEY)"
    result = run_command(
        "shell", "--no-imports", "-c", code, "--data", tmp_path, FIREFLY_SECRET_KEY="$hiny"
    )
    assert result.stdout.strip() == "$hiny"
