import pytest
from django.contrib import auth
from django.urls import reverse

from campaigns.models import User
from tests.campaigns.helpers import (
    NEW_PASSWORD,
    create_anonymous_client,
    create_join_link,
    get_sign_in_status,
)
from tests.factories import PASSWORD, UserFactory
from tests.rejections import get_rejection_code

CONFUSABLE_NAMES = [
    ("GM", "GM\u200d"),
    ("GM", "G\u00adM\ufe0f"),
    ("GM", "\u3164GM\u2800"),
    ("GM", "G\N{CYRILLIC CAPITAL LETTER EM}"),
    ("Zoë", "Zoe\u200d\u0308"),
    ("O’Dell", "O'Dell"),
    ("O'Dell", "o´dell"),
    ("Mary-Jo", "Mary\N{NON-BREAKING HYPHEN}Jo"),
    ("علی\u200cرضا", "عليرضا"),
]


def join_with_name(game, name):
    return create_anonymous_client().post(
        create_join_link(game), {"name": name, "password": PASSWORD}
    )


def get_signed_in_name(name):
    client = create_anonymous_client()
    client.post(reverse("sign_in"), {"username": name, "password": PASSWORD})
    user_id = client.session.get(auth.SESSION_KEY)
    return user_id and User.objects.get(pk=user_id).name


@pytest.mark.parametrize(("stored", "typed"), CONFUSABLE_NAMES)
def test_confusable_name_signs_in_and_cannot_be_registered(game, stored, typed):
    UserFactory(name=stored)
    assert get_rejection_code(join_with_name(game, typed)) == "name_taken"
    form = {"name": typed, "current": PASSWORD}
    response = game.create_client(game.player).post(reverse("account"), form)
    assert get_rejection_code(response) == "name_taken"
    assert get_signed_in_name(typed) == stored


@pytest.mark.parametrize("name", ["Jo 👩\u200d🚀", "علی\u200cرضا", "❤\ufe0f", "Zoë", "Вера"])
def test_valid_unicode_name_is_stored_unchanged(game, name):
    UserFactory(name="Zoe"), UserFactory(name="Vera"), UserFactory(name="Jo")
    assert join_with_name(game, name).status_code == 302
    assert get_signed_in_name(name) == name


@pytest.mark.parametrize(
    ("name", "code"), [("\u200d\u3164", "name_invisible"), ("\u202eMG", "name_has_bidi_control")]
)
def test_invisible_or_bidi_name_is_rejected(game, name, code):
    assert get_rejection_code(join_with_name(game, name)) == code


def test_stored_confusable_names_sign_in_by_exact_match(game):
    names = ["GM", "GM\u200d", "O’Dell", "O'Dell", "\u200d"]
    users = [UserFactory(name=name) for name in names]
    assert [get_signed_in_name(name) for name in names] == names
    assert get_signed_in_name("O‘Dell") is None
    client = game.create_client(game.add_member(user=users[1]))
    client.post(
        reverse("account"), {"name": names[1], "password": NEW_PASSWORD, "current": PASSWORD}
    )
    assert [get_sign_in_status(name, NEW_PASSWORD) for name in names[:2]] == [422, 302]


def test_confusable_spellings_share_one_lockout(db):
    UserFactory(name="Jo")
    statuses = [get_sign_in_status("Jo" + "\u200d" * count, "guess") for count in range(10)]
    assert statuses == [422] * 9 + [429]
