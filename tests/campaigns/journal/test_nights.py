from campaigns.actions import campaigns, cash, characters, nights, secrets, undo
from campaigns.journal.access import CrewAccess
from tests.campaigns.helpers import book_reward, get_night_spans, roll_notice_check


def test_night_begins_with_play_after_six_idle_hours(game):
    assert get_night_spans(game.crew_id) == []
    for hours in (0, 5.9, 5.9, 6.1):
        game.pass_hours(hours)
        book_reward(game)
    assert get_night_spans(game.crew_id) == [(1, 1, 4), (2, 5, 5)]


def test_isolated_rolls_and_edits_neither_begin_nor_extend_night(game):
    book_reward(game)
    game.pass_hours(48)
    for _ in range(20):
        roll_notice_check(game.player)
    characters.edit_character(game.player, character_id=game.captain.pk, values={"repair": "d8"})
    campaigns.change_settings(game.gm, values={"name": "Adrift"})
    nights.add_paragraph(game.player, number=1, text="Written later")
    undo.undo_action(game.gm)
    assert get_night_spans(game.crew_id) == [(1, 1, 2)]


def test_night_includes_preceding_rolls(game):
    for hours in (48, 48):
        game.pass_hours(hours)
        roll_notice_check(game.player)
    book_reward(game)
    assert get_night_spans(game.crew_id) == [(1, 3, 4)]


def test_free_rolls_by_several_users_begin_night(game):
    game.pass_hours(48)
    for access in (game.gm, game.player) * 2:
        roll_notice_check(access)
    assert get_night_spans(game.crew_id) == []
    roll_notice_check(game.player)
    assert get_night_spans(game.crew_id) == [(1, 2, 6)]


def test_secret_events_neither_begin_nor_extend_night(game):
    book_reward(game)
    for _ in range(3):
        game.pass_hours(4)
        before = [game.get_text(game.player, name) for name in ("nights", "recap", "history")]
        secrets.write_note(game.gm, text="Hush")
        game.write_job(offer_now=False)
        roll_notice_check(game.gm, secret=True)
        assert [
            game.get_text(game.player, name) for name in ("nights", "recap", "history")
        ] == before
    assert get_night_spans(game.crew_id) == [(1, 1, 2)]
    book_reward(game)
    assert len(get_night_spans(game.crew_id)) == 2


def test_nights_are_numbered_per_crew(game):
    other_crew = campaigns.add_crew(game.gm, crew=campaigns.NewCrew("Rust Bucket", "Vane"))
    book_reward(game)
    game.pass_hours(48)
    cash.book_entry(CrewAccess(game.gm.member, other_crew.pk), kind="reward", amount=5)
    assert [len(get_night_spans(crew)) for crew in (game.crew_id, other_crew.pk)] == [1, 1]


def test_resetting_bennies_begins_night(game):
    game.pass_hours(48)
    characters.reset_bennies(game.gm)
    assert get_night_spans(game.crew_id) == [(1, 2, 2)]
