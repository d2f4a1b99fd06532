import pytest
from django.test import Client
from django.urls import reverse

from campaigns.actions import business, campaigns, cash, characters, voyages, walls
from campaigns.models import Wall


@pytest.fixture
def populated_game(game):
    business.take_loan(game.gm, lender="legitimate", name="Bank")
    game.accept_job(quantity=60)
    cash.book_entry(game.gm, kind="reward", amount=100)
    return game


@pytest.fixture
def other_crew(game):
    return campaigns.add_crew(game.gm, crew=campaigns.NewCrew("Rust Bucket", "Vane"))


@pytest.fixture
def pending_game(game):
    """A game whose failed monthly test is pending a Benny or Keep."""
    game.set_captain(edges=["Business Administrator"])
    game.start_procedure("month_end", "3/4")
    game.roll_dice("2/3")
    return game


@pytest.fixture
def crewmate(game):
    """A member who plays Sparrow (Persuasion d4; the captain has d6)."""
    access = game.add_member()
    characters.claim_character(access, character_id=game.state.characters[1].pk)
    return access


@pytest.fixture
def voyage_game(game):
    game.fly_to("Boros", days=10)
    voyages.depart_port(game.gm, world_id=game.get_world("Haven").pk, days=14)
    voyages.pass_days(game.gm, days=3)
    return game


@pytest.fixture
def fetch_wall(game):
    walls.open_wall(game.gm)
    path = reverse("wall", args=[Wall.objects.get().token])
    return lambda client=None, **headers: (client or Client(headers={"host": "localhost"})).get(
        path, headers=headers
    )
