import io
import json

import pytest

from campaigns.actions import crews, members, nights, secrets, table_links, undo, worlds
from campaigns.campaign_file import exporter
from campaigns.journal.state import CrewState
from campaigns.models import Paragraph, TableLink
from campaigns.queries import history
from tests import campaign_summary
from tests.autoplay import RandomPlayer
from tests.campaign_files import export_campaign, import_campaign
from tests.campaigns.helpers import book_reward
from tests.factories import UserFactory
from tests.game import dump_game_state
from tests.rejections import raises_rejection


@pytest.mark.parametrize("seed", [1, 2])
def test_imported_copy_exports_identically_and_undoes_independently(game, seed):
    player = RandomPlayer(game.gm, seed)
    members.join_campaign(members.create_invite(game.gm).token, UserFactory(), new_character="Kit")
    worlds.save_world(game.gm, values={"name": "宁静", "region": "rim"})
    secrets.write_note(game.gm, text="A secret, \\u0000 and all", job_id=game.accept_job())
    while game.events.count() < 150 or not game.state.procedure:
        player.take_action()
    data, original = export_campaign(game.campaign_id), dump_game_state()
    copy = import_campaign(data)
    assert export_campaign(copy.member.campaign_id) == data
    while history.get_next_undo(copy.member.campaign_id, copy.crew_id):
        undo.undo_action(copy)
    undo.undo_action(copy, campaign_wide=True)
    state = CrewState.load(copy.crew_id)
    assert (state.crew.cash, state.crew.day, state.jobs, len(state.worlds)) == (0, 1, [], 40)
    assert dump_game_state() | original == dump_game_state()


@pytest.mark.parametrize("seed", range(4))
def test_import_accepts_any_random_play(game, seed):
    players = [RandomPlayer(game.gm, seed), RandomPlayer(game.gm, seed, between_sessions=True)]
    for turn in range(1, 121):
        players[turn % 3 == 0].take_action()
        if turn % 40 == 0:
            data = export_campaign(game.campaign_id)
            copy = import_campaign(data).member.campaign_id
            assert campaign_summary.summarize_current_state(
                copy
            ) == campaign_summary.summarize_current_state(game.campaign_id)
            assert export_campaign(copy) == data
    assert {"undo", "redo", "note"} <= {event.topic for event in game.events}
    assert campaign_summary.summarize_campaign(copy) == campaign_summary.summarize_campaign(
        game.campaign_id
    )


def test_import_preserves_retired_crew(game, other_crew):
    crews.retire_crew(game.gm, to=other_crew.pk)
    exporter.write_campaign(game.campaign_id, output := io.BytesIO())
    member = import_campaign(output.getvalue(), game.gm.member.user).member
    assert (
        [crew.name for crew in member.campaign.active_crews]
        == [member.crew.name]
        == [other_crew.name]
    )
    document = json.loads(output.getvalue())
    document["crews"][1]["retired"] = True
    with raises_rejection("file_crews_retired"):
        import_campaign(json.dumps(document).encode(), member.user)


def test_import_preserves_night_titles_and_paragraphs(game):
    book_reward(game)
    nights.set_title(game.gm, number=1, title="宁静")
    nights.add_paragraph(game.player, number=1, text="We ran.\n\nFast.")
    data = export_campaign(game.campaign_id)
    copy = import_campaign(data)
    assert export_campaign(copy.member.campaign_id) == data
    paragraph = Paragraph.objects.select_related("night").get(crew=copy.crew_id)
    assert (paragraph.night.title, paragraph.author) == ("宁静", game.player.name)


def test_import_preserves_pinned_links(game):
    table_links.pin_link(game.gm, title="Slang", address="https://me@example.com/slang")
    copy = import_campaign(export_campaign(game.campaign_id))
    link = TableLink.objects.get(campaign=copy.member.campaign_id)
    assert (link.title, link.hostname) == ("Slang", "example.com")
