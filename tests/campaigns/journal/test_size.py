import re

from campaigns.actions import campaigns, secrets
from campaigns.journal import size
from campaigns.models import Campaign
from tests import campaign_summary
from tests.autoplay import RandomPlayer
from tests.campaign_files import export_campaign, import_campaign
from tests.rejections import raises_rejection


def test_export_size_never_exceeds_stored_bytes(game):
    def measure_uncounted_bytes(campaign_id):
        # stored_bytes excludes procedures: a crew has at most one, which fits in the reserve.
        data = re.sub(rb'(?s)"procedures": .*?"events": ', b"", export_campaign(campaign_id))
        return len(data) - Campaign.objects.get(pk=campaign_id).stored_bytes

    players = [RandomPlayer(game.gm, 1), RandomPlayer(game.gm, 1, between_sessions=True)]
    before = measure_uncounted_bytes(game.campaign_id)
    for turn in range(60):
        players[turn % 2].take_action()
        before, earlier = measure_uncounted_bytes(game.campaign_id), before
        assert before <= earlier
    data = export_campaign(game.campaign_id)
    assert 0 <= len(data) - import_campaign(data).member.campaign.stored_bytes < 1000


def test_full_campaign_rejects_play_but_allows_archive_and_export(game, monkeypatch):
    monkeypatch.setattr(size, "MAX_PLAYABLE_BYTES", game.state.campaign.stored_bytes + 1)
    secrets.write_note(game.gm, text="The last straw")
    with raises_rejection("campaign_full"):
        secrets.write_note(game.gm, text="One more")
    campaigns.set_archived(game.gm, archived=True)
    copy = import_campaign(game.create_client(game.gm).get(game.build_url("export")).getvalue())
    assert campaign_summary.summarize_current_state(
        copy.member.campaign_id
    ) == campaign_summary.summarize_current_state(game.campaign_id)
