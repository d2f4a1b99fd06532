import gc
import re
import weakref

from campaigns.actions import cash, characters
from campaigns.presenters.snapshot import get_snapshot


def test_cached_fragments_use_each_viewers_csrf_token_and_permissions(game):
    game.set_campaign(gm_decides_money=True)
    game.write_job()
    for access in (game.gm, game.player, game.add_member()):
        client = game.create_client(access)
        client.handler.enforce_csrf_checks = True
        page = client.get(game.build_url("bridge")).text
        assert ("Decline" in page) == access.is_gm
        (token,) = set(re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page))
        form = {"csrfmiddlewaretoken": token, "expression": "d6", "secret": "on"}
        assert client.post(game.build_url("tray"), form).status_code == (
            302 if access.is_gm else 422
        )


def test_superseded_snapshots_are_freed_without_garbage_collection(game):
    game.accept_job(), game.accept_job(kind="tons", to=None)
    references = []
    gc.disable()
    try:
        for _ in range(3):
            cash.book_entry(game.gm, kind="reward", amount=5)
            snapshot = get_snapshot(game.crew_id, game.state.campaign)
            assert all(
                [
                    snapshot.get_first_prompt("network"),
                    snapshot.actionable_jobs,
                    snapshot.visible[True].events,
                ]
            )
            references.append(weakref.ref(snapshot.state))
        assert [reference() is not None for reference in references] == [False, False, True]
    finally:
        gc.enable()


def test_each_viewer_sees_own_character(game):
    crewmate = game.add_member()
    characters.claim_character(crewmate, character_id=game.state.characters[1].pk)
    for access, character in zip((game.player, crewmate), game.state.characters, strict=True):
        assert re.findall(r'id="mine-(\d+)"', game.get_html(access, "bridge")) == [
            str(character.pk)
        ]
