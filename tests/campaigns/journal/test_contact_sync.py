import pytest

from campaigns.actions import business, contacts, corrections, jobs, secrets, undo
from campaigns.actions.corrections import Reason
from campaigns.journal.action import begin_action
from campaigns.journal.contact_sync import choose_contact_name
from campaigns.models import Contact, Job, Loan
from campaigns.queries.contacts import get_contact_history
from tests.campaigns.helpers import get_contacts_by_name
from tests.game import dump_game_state


def correct_row(game, row, **values):
    corrections.correct_row(game.gm, row=row, values=values, reason=Reason("A typo"))


def test_contact_restored_after_undo_keeps_notes(game):
    job = game.accept_job(client="Tarn")
    secrets.write_contact_note(game.player, contact_id=Contact.objects.get().pk, text="Likes plums")
    undo.undo_action(game.gm)
    state_without_contact = dump_game_state()
    jobs.accept_offer(game.player, job_id=job)
    assert "Likes plums" in game.get_text(game.player, "contact", Contact.objects.get().pk)
    undo.undo_action(game.gm)
    assert dump_game_state() == state_without_contact


def test_employers_lenders_and_buyers_become_contacts(game):
    for spelling in ("Auntie Shen", "auntie  SHEN"):
        game.accept_job(client=spelling)
    business.take_loan(game.gm, lender="legitimate", name="Auntie Shen")
    lot = game.accept_job(kind="tons", to=None, quantity=10)
    game.fly_to("Osiris")
    jobs.deliver_jobs(game.player)
    game.start_procedure("find_buyer", "5/1", job_id=lot)
    game.keep_result()
    game.start_procedure("sell", "5/1", job_id=lot)
    game.keep_result()
    for dice in ("2", "3"):
        game.roll_dice(dice, game.gm)
    shen, buyer = get_contacts_by_name().values()
    page = game.get_text(game.player, "contact", shen.pk)
    assert (page.count("Pumps (as employer): delivered"), shen.world.name) == (2, "Persephone")
    assert "earned 576p" in page
    assert "Legitimate loan from Auntie Shen: 6 months left" in page
    assert buyer.world.name == "Osiris"
    assert "earned 134p" in game.get_text(game.player, "contact", buyer.pk)
    undo.undo_action(game.gm)
    assert [*get_contacts_by_name()] == ["Auntie Shen"]


def test_only_local_active_contacts_are_suggested(game):
    def get_suggested_name(face):
        with begin_action(game.gm) as action:
            return choose_contact_name(action, lambda sides: min(face, sides))

    game.accept_job(client="Tarn")
    assert (get_suggested_name(1), get_suggested_name(2)) == ("Tarn", "Widow Mallory")
    game.fly_to("Boros")
    assert get_suggested_name(1) == "Widow Tarn"
    game.fly_to("Persephone")
    contacts.edit_contact(
        game.gm, contact_id=get_contacts_by_name()["Tarn"].pk, values={"retired": True}
    )
    assert get_suggested_name(1) == "Widow Tarn"


@pytest.mark.parametrize("typo", ["Badgr", "badger"])
@pytest.mark.parametrize("route", ["loan", "job", "terms"])
def test_correcting_a_name_renames_the_contact(game, route, typo):
    if route == "loan":
        business.take_loan(game.gm, lender="legitimate", name=typo)
    else:
        job_id = game.accept_job(client=typo)
    before, contact_id = dump_game_state(), get_contacts_by_name()[typo].pk
    if route == "loan":
        correct_row(game, Loan.objects.get(), name="Badger")
    elif route == "job":
        correct_row(game, Job.objects.get(), client="Badger")
    else:
        jobs.set_terms(game.gm, job_id=job_id, terms={"client": "Badger"})
    assert {name: contact.pk for name, contact in get_contacts_by_name().items()} == {
        "Badger": contact_id
    }
    contact_history = get_contact_history(
        get_contacts_by_name()["Badger"], gm=True, limit=5, before_job_id=None
    )
    assert len(contact_history.jobs + contact_history.loans) == 1
    undo.undo_action(game.gm)
    assert dump_game_state() == before


def test_reassigning_job_renames_no_contact(game):
    first, second = (Job.objects.get(pk=game.accept_job(client="Badger")) for _ in range(2))
    correct_row(game, first, client="Niska")
    correct_row(game, second, client="Niska")
    assert list(get_contacts_by_name()) == ["Badger", "Niska"]


def test_correcting_a_lender_renames_a_contact_with_other_dealings(game):
    game.accept_job(client="Boros Mutual")
    business.take_loan(game.gm, lender="legitimate", name="Boros Mutual")
    correct_row(game, Loan.objects.get(), name="Boros Trust")
    assert list(get_contacts_by_name()) == ["Boros Trust"]
    contact_history = get_contact_history(
        get_contacts_by_name()["Boros Trust"], gm=True, limit=5, before_job_id=None
    )
    assert (len(contact_history.jobs), len(contact_history.loans)) == (1, 1)
