from datetime import timedelta

from django.utils import timezone

from campaigns.models import Invite
from tests.campaigns.helpers import create_join_link


def test_repeated_invite_extends_same_link_by_a_week(game):
    link = create_join_link(game)
    Invite.objects.update(expires=timezone.now() + timedelta(minutes=1))
    game.post(game.gm, "invite")
    assert link in game.get_html(game.gm, "people")
    assert Invite.objects.get().expires > timezone.now() + timedelta(days=6, hours=23)
