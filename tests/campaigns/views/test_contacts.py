import re

from campaigns.actions import contacts, secrets, undo
from campaigns.models import Contact, Favour
from tests.campaigns.helpers import get_contacts_by_name
from tests.rejections import get_rejection_code, raises_rejection


def test_merged_contact_urls_redirect_to_merge_target(game):
    for client in ("Tarn", "The Widow"):
        game.accept_job(client=client)
    tarn, widow = Contact.objects.order_by("pk").values_list("pk", flat=True)
    contacts.merge_contacts(game.gm, contact_id=widow, into=tarn)
    for page in ("contact", "edit_contact", "merge_contact"):
        assert game.create_client(game.gm).get(game.build_url(page, widow)).url == game.build_url(
            "contact", tarn
        )
    response = game.post(game.gm, "merge_contact", widow, into=tarn)
    assert get_rejection_code(response) == "contact_not_found"
    for _ in range(2):
        undo.undo_action(game.gm)
    assert game.create_client(game.player).get(
        game.build_url("contact", widow)
    ).url == game.build_url("contacts")


def test_prepared_job_and_secret_note_reveal_no_contact(game):
    game.accept_job(client="Widow Tarn")
    tarn = get_contacts_by_name()["Widow Tarn"].pk

    def get_player_pages():
        pages = [game.get_html(game.player, "contacts", q=query) for query in ("", "Grin")]
        pages.append(game.get_html(game.player, "contact", tarn))
        return [re.sub(r'name="(key|csrfmiddlewaretoken)" value="\w+"', "", page) for page in pages]

    before = get_player_pages()
    for client in ("Mister Grin", "Widow Tarn"):
        game.write_job(offer_now=False, title="Eels", client=client, secret="For Mister Grin")
    secrets.write_contact_note(game.gm, contact_id=tarn, text="Works for Grin", secret=True)
    assert get_player_pages() == before
    assert [*get_contacts_by_name()] == ["Widow Tarn"]
    assert all(
        text in game.get_text(game.gm, "contact", tarn) for text in ("Eels", "Works for Grin")
    )
    with raises_rejection("gm_required"):
        secrets.write_contact_note(game.player, contact_id=tarn, text="Psst", secret=True)


def test_open_favours_are_listed_until_settled(game):
    game.accept_job(client="Tarn")
    game.post(
        game.player, "record_favour", get_contacts_by_name()["Tarn"].pk, what="A tow", crew_owes=""
    )
    assert "Tarn owes the crew: A tow" in game.get_text(game.player, "contacts")
    for status in (302, 422):
        assert (
            game.post(game.player, "settle_favour", Favour.objects.get().pk).status_code == status
        )
    assert "Open favours" not in game.get_text(game.player, "contacts")


def test_merge_form_is_hidden_for_only_contact(game):
    game.accept_job(client="Auntie Shen")
    page = game.get_text(game.gm, "merge_contact", get_contacts_by_name()["Auntie Shen"].pk)
    assert ("no other contact" in page, "Merge them" in page) == (True, False)
