from campaigns.actions import contacts, secrets, undo
from tests.campaigns.helpers import get_contacts_by_name
from tests.game import dump_game_state
from tests.rejections import raises_rejection


def test_merge_combines_jobs_notes_and_favours_and_is_undoable(game):
    for client in ("Tarn", "The Widow"):
        game.accept_job(client=client, title=f"Crates for {client}")
    tarn, widow = (contact.pk for contact in get_contacts_by_name().values())
    contacts.record_favour(game.player, contact_id=widow, crew_owes=True, what="Bail")
    secrets.write_contact_note(game.player, contact_id=widow, text="Likes plums")
    with raises_rejection("contact_name_taken"):
        contacts.edit_contact(game.gm, contact_id=widow, values={"name": "tarn"})
    before_merge = dump_game_state()
    contacts.merge_contacts(game.gm, contact_id=widow, into=tarn)
    contacts.edit_contact(game.gm, contact_id=tarn, values={"name": "Widow Tarn"})
    page = game.get_text(game.player, "contact", tarn)
    assert all(text in page for text in ("for The Widow", "Likes plums", "owes Widow Tarn: Bail"))
    assert {job.client for job in game.state.jobs_aboard} == {"Widow Tarn"}
    assert "Widow Tarn" in game.get_text(game.player, "contacts", q="the widow")
    for _ in range(2):
        undo.undo_action(game.gm)
    assert dump_game_state() == before_merge
