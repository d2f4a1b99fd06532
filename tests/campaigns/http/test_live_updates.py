import re

from campaigns.actions import cash, free_rolls, secrets
from campaigns.http.live_updates import omit_unchanged_fragments
from tests.game import strip_markup


def get_fragment_digests(page):
    return dict(re.findall(r'id="([^"]+)" data-part="(\w+)"', page))


def fetch_live_update(game, access, page):
    headers = {"Live-After": "0", "Live-Holds": " ".join(get_fragment_digests(page).values())}
    return game.create_client(access).get(game.build_url("bridge"), headers=headers).text


def test_update_after_roll_omits_unchanged_fragments(game):
    for amount in (11, 22, 33):
        cash.book_entry(game.gm, kind="reward", amount=amount)
    before = game.get_html(game.player, "bridge")
    free_rolls.roll_from_sheet(game.player, character_id=game.captain.pk, trait="piloting")
    update_html = fetch_live_update(game, game.player, before)
    assert {"status", "port", "month", "crew-strip"} <= set(
        re.findall(r'"(\S+)" data-same>', update_html)
    )
    assert "Piloting: Flint rolls" in strip_markup(update_html)
    assert ("22p" in strip_markup(before), "22p" in strip_markup(update_html)) == (True, False)


def test_changed_fragment_is_sent_in_full(game):
    before = game.get_html(game.player, "bridge")
    cash.book_entry(game.gm, kind="reward", amount=1234)
    assert "1,234p cash" in strip_markup(fetch_live_update(game, game.player, before))


def test_secret_changes_no_player_digest(game):
    before = get_fragment_digests(game.get_html(game.player, "bridge"))
    secrets.write_note(game.gm, world_id=game.crew.world_id, text="An ambush")
    assert get_fragment_digests(game.get_html(game.player, "bridge")) == before != {}


def test_full_page_request_ignores_live_holds_header(game):
    digests = " ".join(get_fragment_digests(game.get_html(game.gm, "bridge")).values())
    response = game.create_client(game.gm).get(
        game.build_url("bridge"), headers={"Live-Holds": digests}
    )
    assert "data-same" not in response.text


def test_outer_section_of_nested_sections_is_never_omitted():
    html = '<section id="outer"><section id="inner">a</section>b</section>'
    update_html = omit_unchanged_fragments(
        html, get_fragment_digests(omit_unchanged_fragments(html)).values()
    )
    assert update_html == '<section id="outer"><section id="inner" data-same></section>b</section>'
