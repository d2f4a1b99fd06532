from django.urls import reverse

from campaigns.admin import site
from campaigns.models import Campaign, Character, Crew, Job, Loan, Ship, World
from tests.campaigns.helpers import build_change_url, post_admin_correction
from tests.game import Game, dump_database
from tests.rejections import get_rejection_code
from tests.url_table import build_paths


def test_add_delete_and_history_edits_are_forbidden(game):
    urls, client = build_paths(game), game.create_client(game.gm)
    before = dump_database()
    for name, path in urls.items():
        if name.endswith(("_add", "_delete", "event_change", "roll_change", "entry_change")):
            assert client.post(path, {"post": "yes", "text": "x"}).status_code == 403, name
        elif name.endswith("_changelist"):
            client.post(path, {"action": "delete_selected", "_selected_action": 1, "post": "yes"})
            assert client.get(path, {"q": "e"}).status_code == 200, name
        if name.endswith("_change"):
            assert client.get(path).status_code == 200, name
    assert dump_database() == before


def test_gm_cannot_read_another_campaigns_rows(game):
    foreign_paths = build_paths(game)
    for model in (Campaign, Crew, Ship, Character, Loan, World):
        for row in model.objects.all():
            model.objects.filter(pk=row.pk).update(name=f"THEIRS {row.pk}")
    Job.objects.update(title="THEIRS")
    game.events.update(text="THEIRS", words="theirs")
    game.entries.update(why="THEIRS")
    other = Game()
    client = other.create_client(other.gm)
    queries = [{}, {"q": "theirs"}, {"of": game.crew_id}, {"campaign__id__exact": game.campaign_id}]
    for name, path in [*foreign_paths.items(), *build_paths(other).items()]:
        for query in queries if name.startswith("admin:") else ():
            assert "THEIRS" not in client.get(path, query, follow=True).text, name
    for model, field in (("job", "origin"), ("job", "crew"), ("crew", "world"), ("note", "job")):
        query = {"app_label": "campaigns", "model_name": model, "field_name": field}
        autocomplete_response = client.get(reverse("admin:autocomplete"), query)
        assert autocomplete_response.json()["results"]
        assert "THEIRS" not in autocomplete_response.text
    response = post_admin_correction(other, other.crew, world=game.crew.world_id)
    assert get_rejection_code(response) == "invalid_choice"


def test_forms_expose_no_accounts_permissions_or_ownership(game):
    assert not {"User", "Membership", "Campaign"} & {model.__name__ for model in site._registry}
    other = Game()
    post_admin_correction(
        game, game.captain, name="Mole", crew=other.crew_id, player=other.gm.member.pk
    )
    assert (game.captain.name, game.captain.player) == ("Mole", game.player.member)


def test_gm_role_does_not_apply_to_another_campaign(game):
    other = Game()
    game.add_member(user=other.gm.member.user)
    assert other.create_client(other.gm).get(build_change_url(game.crew)).status_code == 404
