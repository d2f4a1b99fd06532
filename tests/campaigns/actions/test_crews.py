from django.urls import reverse

from campaigns.actions import crews, members, undo
from campaigns.journal.access import CrewAccess
from tests.campaigns.helpers import create_anonymous_client, get_member_crew_id
from tests.game import Game
from tests.rejections import assert_rejected, get_rejection_code, raises_rejection


def test_assigning_or_moving_across_campaigns_is_rejected(game):
    other = Game()
    assign_response = game.post(game.gm, "hand_over", game.captain.pk, to=other.player.member.pk)
    assert get_rejection_code(assign_response) == "member_not_found"
    move_response = game.post(game.gm, "move_member", game.player.member.pk, to=other.crew_id)
    assert_rejected(move_response, "crew_not_in_play", "That crew")


def test_moving_member_logs_their_remaining_characters(game, other_crew):
    game.post(game.gm, "move_member", game.player.member.pk, to=other_crew.pk)
    assert get_member_crew_id(game.player) == other_crew.pk
    assert game.events.last().text.endswith("Flint's crew to Vane's crew, and still plays Flint.")


def test_retired_crew_is_read_only_until_reactivated(game, other_crew):
    link = reverse("join", args=[members.create_invite(game.gm).token])
    game.post(game.gm, "retire", to=other_crew.pk)
    assert {get_member_crew_id(game.gm), get_member_crew_id(game.player)} == {other_crew.pk}
    assert create_anonymous_client().get(link).status_code == 404
    assert "it can be read, but not played" in game.get_html(game.player, "ledger")
    assert get_rejection_code(game.post(game.gm, "invite")) == "crew_retired"
    response = game.post(game.player, "book_entry", kind="reward", amount=1)
    assert get_rejection_code(response) == "crew_retired"
    with raises_rejection("nothing_to_undo"):
        undo.undo_action(CrewAccess(game.gm.member, other_crew.pk), campaign_wide=True)
    menu = game.create_client(game.player).get(reverse("menu", args=[other_crew.pk])).text
    assert ["Second Wind" in part for part in menu.split("Retired crews")] == [False, True]
    game.post(game.gm, "bring_back")
    assert game.post(game.player, "book_entry", kind="reward", amount=1).status_code == 302


def test_last_crew_cannot_retire_and_retired_crew_accepts_no_members(game, other_crew):
    with raises_rejection("crew_not_in_play", "Flint's crew"):
        crews.retire_crew(game.gm, to=game.crew_id)
    crews.retire_crew(CrewAccess(game.gm.member, other_crew.pk), to=game.crew_id)
    assert "last crew in play" in game.get_html(game.gm, "retire")
    assert get_rejection_code(game.post(game.gm, "retire", to=other_crew.pk)) == "last_crew"
    with raises_rejection("crew_not_in_play", "Vane's crew"):
        crews.move_member(game.gm, member_id=game.player.member.pk, to=other_crew.pk)


def test_retiring_is_rejected_during_procedure(game, other_crew):
    game.start_procedure("month_end", "3/4")
    with raises_rejection("procedure_in_progress"):
        crews.retire_crew(game.gm, to=other_crew.pk)
