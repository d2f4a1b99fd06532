import re

from campaigns.actions import free_rolls
from campaigns.presenters.snapshot import MAX_LISTED_CHARACTERS, MAX_LISTED_JOBS
from tests.game import Game, strip_markup

EXCESS_JOB_COUNT = MAX_LISTED_JOBS + 3


def test_character_list_is_truncated_but_includes_played_characters(db):
    game = Game(hands=[f"Hand {number}" for number in range(30)])
    last = game.state.characters[-1]
    game.post(game.add_member(), "claim", last.pk)
    page = game.get_html(game.gm, "bridge")
    listed_ids = re.findall(r'id="strip-(\d+)"', page)
    assert (len(listed_ids), listed_ids[-1]) == (MAX_LISTED_CHARACTERS, str(last.pk))
    assert f"{31 - MAX_LISTED_CHARACTERS} more aboard" in page


def test_truncated_job_list_links_to_manifest_and_delivers_all(game):
    for _ in range(EXCESS_JOB_COUNT):
        game.accept_job(quantity=1)
    assert "The rest of the work is on the manifest" in game.get_text(game.gm, "bridge")
    game.fly_to("Osiris")
    game.set_crew(under_search=False)
    page = game.get_html(game.gm, "bridge")
    assert len(re.findall(r'id="job-\d+"', page)) == MAX_LISTED_JOBS
    assert f"Deliver all {EXCESS_JOB_COUNT} jobs" in strip_markup(page)


def test_every_offer_is_linked(game):
    offers = [game.write_job(quantity=1) for _ in range(EXCESS_JOB_COUNT)]
    page = game.get_html(game.player, "bridge")
    assert len(re.findall(r'id="offer-\d+"', page)) == MAX_LISTED_JOBS
    assert all(f'href="{game.build_url("job", job)}"' in page for job in offers)
    assert f'id="offer-{offers[-1]}"' in page
    assert "Decline" in game.get_text(game.player, "job", offers[0])


def test_players_open_roll_stays_visible_after_another_roll(game):
    own_id, other_id = (character.pk for character in game.state.characters)
    free_rolls.roll_from_sheet(
        game.player, character_id=own_id, trait="persuasion", typed=["3", "2"]
    )
    assert "Yours:" not in game.get_text(game.player, "bridge")
    free_rolls.roll_from_sheet(game.gm, character_id=other_id, trait="persuasion")
    page = game.get_html(game.player, "bridge")
    assert f'href="#reroll-{own_id}-card">Yours: 3' in page
    assert f'id="reroll-{own_id}-card"' in page


def test_bankrupt_crew_shows_no_destination(voyage_game):
    voyage_game.set_crew(die="bankrupt")
    assert "→ Haven" not in voyage_game.get_text(voyage_game.player, "bridge")


def test_haggle_page_reports_closed_offer(game):
    offer, prepared = game.write_job(), game.write_job(offer_now=False)
    game.post(game.gm, "decline", offer)
    assert "That job is closed" in game.get_text(game.player, "deal", offer, "haggle_price")
    response = game.create_client(game.player).get(game.build_url("deal", prepared, "haggle_price"))
    assert response.status_code == 404


def test_cash_only_month_end_advances_calendar_once(game):
    game.set_campaign(economy="cash")
    preconditions = '{"month": {"The month": "1"}}'
    statuses = [
        game.post(game.gm, "turn_calendar", shown=preconditions).status_code for _ in range(2)
    ]
    assert (statuses, game.crew.month) == ([302, 422], 2)
