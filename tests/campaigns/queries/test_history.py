from campaigns.actions import cash, cash_corrections, corrections, undo
from campaigns.actions.corrections import Reason
from campaigns.models import Job
from campaigns.queries import history, ledger


def count_correction_marks(game, access):
    return [
        game.get_html(access, name).count(">corrected<") for name in ("history", "ledger", "bridge")
    ]


def test_payment_is_marked_corrected_until_correction_is_undone(game):
    for amount in (500, 70):
        cash.book_entry(game.gm, kind="reward", amount=amount)
    original = game.entries.first().revision
    assert count_correction_marks(game, game.player) == [0, 0, 0]
    cash_corrections.adjust_cash(game.gm, amount=-450, reason=Reason("It was 50", original))
    assert count_correction_marks(game, game.player) == [1, 1, 1]
    assert ">corrected<" in game.get_html(game.gm, "desk", corrects=original)
    undo.undo_action(game.gm)
    assert count_correction_marks(game, game.player) == [0, 0, 0]
    assert "Corrected since" not in game.get_html(game.player, "event", original)
    undo.redo_action(game.gm)
    assert count_correction_marks(game, game.player) == [1, 1, 1]


def test_secret_correction_is_not_marked_for_players(game):
    cash.book_entry(game.gm, kind="reward", amount=500)
    reason = Reason("A slip", game.events.last().revision)
    job = Job.objects.get(pk=game.write_job(offer_now=False))
    corrections.correct_row(game.gm, row=job, values={"rate": 9}, reason=reason)
    assert (
        count_correction_marks(game, game.gm)[0],
        count_correction_marks(game, game.player),
    ) == (1, [0, 0, 0])


def test_correction_marks_need_no_extra_queries(game, django_assert_num_queries):
    for _ in range(5):
        cash.book_entry(game.gm, kind="reward", amount=5)
        cash_corrections.adjust_cash(
            game.gm, amount=1, reason=Reason("6", game.events.last().revision)
        )
    crew = game.crew
    with django_assert_num_queries(3):
        events, rows = (
            history.list_recent_events(crew, gm=False, limit=30),
            ledger.list_recent_entries(crew.campaign_id, crew.pk, limit=30),
        )
        assert sum(bool(event.corrected_by) for event in events) == 5
        assert sum(bool(row[2]) for row in rows) == 5
