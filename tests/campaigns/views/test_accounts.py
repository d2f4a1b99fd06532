from django.test import Client
from django.urls import reverse

from campaigns.models import User
from tests.campaigns.helpers import NEW_PASSWORD, get_sign_in_status
from tests.factories import PASSWORD, UserFactory
from tests.html_forms import parse_form_data
from tests.rejections import get_rejection_code


def test_password_change_signs_out_other_sessions(game):
    client, other_client = game.create_client(game.player), game.create_client(game.player)
    form = {"name": "Kit", "password": NEW_PASSWORD}
    response = client.post(reverse("account"), form | {"current": "guess"})
    assert get_rejection_code(response) == "password_incorrect"
    client.post(reverse("account"), form | {"current": PASSWORD})
    assert "played by Kit" in client.get(game.build_url("roster")).text
    assert other_client.get(game.build_url("bridge")).status_code == 302
    assert get_sign_in_status("kit", NEW_PASSWORD) == 302


def test_failed_sign_ins_lock_only_that_name(db):
    UserFactory(name="Jo"), UserFactory(name="Kit")
    statuses = [get_sign_in_status(name, "guess") for name in ["Jo", " JO"] * 5]
    assert statuses == [422] * 9 + [429]
    assert (get_sign_in_status("Jo", PASSWORD), get_sign_in_status("Kit", PASSWORD)) == (429, 302)


def test_failed_sign_ins_across_names_lock_only_that_address(game, settings):
    def post_credentials(name, password, address="10.0.0.1"):
        client = Client(REMOTE_ADDR=address, headers={"host": "localhost"})
        return client.post(reverse("sign_in"), {"username": name, "password": password})

    for number in range(settings.WRONG_PASSWORDS_AN_ADDRESS - 1):
        post_credentials(f"Guess {number}", "wrong")
    assert post_credentials(game.player.name, PASSWORD).status_code == 302
    post_credentials("One more", "wrong")
    assert get_rejection_code(post_credentials("Another", "wrong")) == "address_locked_out"
    assert post_credentials(game.player.name, PASSWORD, "10.0.0.2").status_code == 302


def test_wrong_current_passwords_cause_lockout(game):
    client = game.create_client(game.gm)
    statuses = [
        client.post(reverse("account"), {"name": "Kit", "current": current}).status_code
        for current in ["guess"] * 10 + [PASSWORD]
    ]
    assert statuses == [422] * 9 + [429] * 2
    assert not User.objects.filter(name="Kit").exists()


def test_rename_that_rehashes_password_keeps_session(game, settings):
    client = game.create_client(game.gm)
    settings.PASSWORD_HASHERS = settings.PASSWORD_HASHERS[::-1]
    client.post(reverse("account"), {"name": "Kit", "current": PASSWORD})
    assert client.get(game.build_url("bridge")).status_code == 200


def test_account_without_password_can_be_renamed(game):
    user = game.player.member.user
    user.set_unusable_password()
    user.save()
    game.create_client(game.player).post(reverse("account"), {"name": "Kit"})
    assert User.objects.get(pk=user.pk).name == "Kit"


def test_stale_account_form_does_not_revert_a_rename(game):
    client, url = game.create_client(game.player), reverse("account")
    stale_data = parse_form_data(client.get(url).text, "form") | {"current": PASSWORD}
    client.post(url, stale_data | {"name": "Kit"})
    client.post(url, stale_data | {"password": NEW_PASSWORD})
    assert get_sign_in_status("Kit", NEW_PASSWORD) == 302
