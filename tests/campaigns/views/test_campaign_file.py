from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns.actions import members
from campaigns.journal.access import CrewAccess
from campaigns.journal.state import CrewState
from campaigns.models import Campaign
from tests.factories import UserFactory


def test_export_omits_credentials_and_players_rejoin_by_invite(game):
    token = members.create_invite(game.gm).token
    gm = game.create_client(game.gm)
    data = gm.get(game.build_url("export")).getvalue()
    for credential in (token, game.gm.member.user.password, "player_id"):
        assert credential.encode() not in data
    for _ in range(2):
        form = {"file": SimpleUploadedFile("a.json", b"\xef\xbb\xbf" + data), "key": "tap"}
        assert gm.post(reverse("import_campaign"), form).status_code == 302
    assert Campaign.objects.count() == 2
    member = Campaign.objects.latest("pk").members.select_related("user").get()
    access = CrewAccess(member, member.crew_id)
    captain = CrewState.load(access.crew_id).characters[0]
    joined = members.join_campaign(
        members.create_invite(access).token, UserFactory(), character_id=captain.pk
    )
    assert joined.plays_character(CrewState.load(access.crew_id).characters[0])
