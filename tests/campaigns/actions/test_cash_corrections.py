import pytest

from campaigns.actions import cash, jobs, opening_state, purses, ships, undo
from campaigns.actions.cash_corrections import adjust_cash
from campaigns.actions.corrections import Reason
from campaigns.models import Contact, Crew, Job
from campaigns.queries import charts
from campaigns.queries.contacts import get_contact_history
from campaigns.queries.payments import find_correctable_payments
from campaigns.queries.totals import get_campaign_totals
from tests.campaign_files import import_campaign
from tests.campaign_summary import FORMATS_DIRECTORY
from tests.game import Game, dump_database
from tests.html_forms import parse_form_data
from tests.rejections import raises_rejection


@pytest.fixture
def game(db):
    game = Game(hands=("Sparrow", "Kit"))
    cash.book_entry(game.gm, kind="reward", amount=1000)
    purses.book_purse_entry(game.gm, character_id=game.captain.pk, amount=500)
    return game


def get_balances(game):
    return [game.crew.cash, *(character.purse for character in game.state.characters)]


def get_revision(game):
    return game.events.last().revision


def correct_payment(game, revision, amount, **options):
    adjust_cash(game.gm, amount=amount, reason=Reason("A typo", revision), **options)


def spend_from_purse(game):
    purses.book_purse_entry(game.gm, character_id=game.captain.pk, amount=-300)


def give_to_crewmate(game):
    purses.transfer_money(
        game.gm, character_id=game.captain.pk, to=game.state.characters[1].pk, amount=300
    )


def chip_in(game):
    purses.transfer_money(game.gm, character_id=game.captain.pk, to=None, amount=300)


def pay_fine(game):
    ships.call_patrol(game.gm)
    ships.end_patrol(game.gm, outcome="fine", fine=300)


def pay_shares(game, amount=700):
    parts = dict(zip((character.pk for character in game.state.characters), (3, 2, 1), strict=True))
    cash.pay_shares(game.gm, amount=amount, parts=parts)


@pytest.mark.parametrize(
    ("pay", "amount", "expected", "expected_totals"),
    [
        (spend_from_purse, 270, [1000, 470, 0, 0], {}),
        (give_to_crewmate, 270, [1000, 470, 30, 0], {}),
        (chip_in, -270, [1030, 470, 0, 0], {"From a purse": 30}),
        (pay_fine, 270, [970, 500, 0, 0], {"Fine": -30}),
        (pay_shares, 630, [931, 535, 23, 11], {"Crew shares": -69}),
        (pay_shares, 700, [1000, 500, 0, 0], {}),
        (lambda game: pay_shares(game, 7), -693, [301, 850, 233, 116], {"Crew shares": -699}),
    ],
)
def test_correction_moves_the_original_accounts(game, pay, amount, expected, expected_totals):
    pay(game)
    uncorrected = get_balances(game)
    form = parse_form_data(
        game.get_html(game.gm, "desk", corrects=get_revision(game)), "adjust_cash"
    )
    form |= {"amount": amount, "reason": "A typo"}
    assert game.post(game.gm, "adjust_cash", **form).status_code == 302
    assert get_balances(game) == expected
    assert get_campaign_totals(game.crew_id) == {"Reward": 1000, **expected_totals}
    assert game.post(game.gm, "adjust_cash", **form | {"key": "another tab"}).status_code == 422
    undo.undo_action(game.gm)
    assert get_balances(game) == uncorrected
    undo.redo_action(game.gm)
    assert get_balances(game) == expected


def test_correcting_a_correction_continues_from_the_corrected_amount(game):
    pay_shares(game)
    correct_payment(game, get_revision(game), 700)
    correct_payment(game, get_revision(game), -60)
    assert get_balances(game) == [940, 530, 20, 10]


def test_share_out_without_recorded_parts_is_divided_as_it_was_paid(game):
    pay_shares(game, 600)
    game.events.filter(revision=get_revision(game)).update(detail={})
    correct_payment(game, get_revision(game), 540)
    assert get_balances(game) == [940, 530, 20, 10]


@pytest.mark.parametrize(
    ("amount", "code", "message_values"),
    [
        (701, "correction_exceeds_payment", ["700p", "+701p"]),
        (630, "insufficient_purse", ["Kit", "16p"]),
        (-1, "amount_too_small", []),
    ],
)
def test_impossible_correction_changes_nothing(game, amount, code, message_values):
    pay_shares(game)
    revision = get_revision(game)
    purses.book_purse_entry(game.gm, character_id=game.state.characters[2].pk, amount=-100)
    before = dump_database()
    with raises_rejection(code, *message_values):
        correct_payment(game, revision, amount)
    assert dump_database() == before


def test_undone_payment_cannot_be_corrected(game):
    spend_from_purse(game)
    revision = get_revision(game)
    undo.undo_action(game.gm)
    assert "is undone" in game.get_text(game.gm, "desk", corrects=revision)
    with raises_rejection("event_has_no_payment", "undone"):
        correct_payment(game, revision, 270)


def test_one_of_several_opening_balances_is_chosen(game):
    kit = game.state.characters[2].pk
    opening_state.set_opening_state(
        game.gm, values={"cash": 50}, loans=[], work=[], purses={kit: 90}
    )
    revision = get_revision(game)
    assert f'value="{revision}-{kit}"' in game.get_html(game.gm, "desk", corrects=revision)
    with raises_rejection("payment_required"):
        correct_payment(game, revision, -81)
    correct_payment(game, revision, -81, payment_key=f"{revision}-{kit}")
    assert get_balances(game) == [50, 500, 0, 9]


def test_contact_chart_and_recap_follow_corrected_pay(game):
    game.accept_job(client="Badger", rate=10, smuggled=True)
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.gm)
    revision = get_revision(game)
    game.pass_hours(168)
    cash.book_entry(game.gm, kind="fuel", amount=-5)

    def assert_earnings(expected):
        dealings = get_contact_history(Contact.objects.get(), gm=True, limit=5, before_job_id=None)
        assert dealings.earned == expected
        assert charts.sum_earnings_by_kind(game.crew) == [{"kind": "Freight", "earned": expected}]
        recap = game.get_text(game.player, "night", 1)
        assert f"freight {expected}p" in recap
        assert ("for 400p. (Corrected since: the payment is +300p.)" in recap) == (expected == 300)
        assert "paid out 5p (fuel)" in game.get_text(game.player, "night", 2)

    correct_payment(game, revision, -100)
    assert_earnings(300)
    undo.undo_action(game.gm)
    assert_earnings(400)
    undo.redo_action(game.gm)
    assert_earnings(300)


def test_recap_counts_a_corrected_adjustment_once(game):
    correct_payment(game, None, -300)
    correct_payment(game, get_revision(game), 270)
    assert "That left it 970p better off" in game.get_text(game.player, "recap")


@pytest.mark.parametrize(("kind", "amount", "delta"), [("fuel", -310, 400), ("reward", 50, -51)])
def test_correction_cannot_reverse_the_direction_of_a_payment(game, kind, amount, delta):
    cash.book_entry(game.gm, kind=kind, amount=amount)
    with raises_rejection("correction_exceeds_payment"):
        correct_payment(game, get_revision(game), delta)


def test_payment_includes_a_correction_from_version_2(db):
    crew_id = import_campaign((FORMATS_DIRECTORY / "campaign-2.json").read_bytes()).crew_id
    job = Job.objects.get(crew=crew_id, title="Restless goats")
    (payment,) = find_correctable_payments(Crew.objects.get(pk=crew_id), job.paid_revision)
    assert payment.amount == 864 - 100
