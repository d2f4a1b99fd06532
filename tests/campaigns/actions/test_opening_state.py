import pytest

from campaigns.actions import undo
from campaigns.models import PurseEntry
from tests.campaigns.helpers import get_purse_balances
from tests.game import dump_game_state
from tests.rejections import raises_rejection


def build_opening_state_form(game):
    return {
        **{"month": 9, "die": "d10", "upgrades": "Coil\r\nGun", "day": 230, "cash": "-1,200p"},
        "world": game.get_world("Boros").pk,
        **{"loan0-lender": "nefarious", "loan0-stage": "boost"},
        **{"loan3-lender": "legitimate", "loan3-stage": "2", "loan3-name": "Bank"},
        **{"work1-title": "Wire", "work1-kind": "freight", "work1-quantity": 70},
        **{
            "work1-origin": game.get_world("Ariel").pk,
            "work1-destination": game.get_world("Boros").pk,
        },
    }


def test_opening_state_is_set_without_charges_and_is_playable(game):
    before = dump_game_state()
    assert game.post(game.gm, "move_in", **build_opening_state_form(game)).status_code == 302
    state = game.state
    assert (state.crew.die, state.crew.cash, state.space.free_tons) == ("d10", -1200, 30)
    game.play_month_end("3/1")  # +2 for upgrades and -1 for the bank make 4; then the boost lapses.
    assert (game.crew.die, [loan.repayments for loan in game.state.loans]) == ("d6", [6, 1])
    game.post(game.player, "deliver_all")
    assert game.crew.cash == -1200 + 1120 - 56
    for _ in range(3):
        undo.undo_action(game.gm)
    assert dump_game_state() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"work1-quantity": 170}, "Job or lot 2: That would put 170 tons in a hold"),
        ({"loan3-stage": "boost"}, "Loan 4: Only one loan"),
        ({"loan3-stage": ""}, "Loan 4: Where it stands: Choose one"),
        ({"work1-origin": ""}, "Job or lot 2: Taken on at: Choose one"),
        ({"work1-destination": ""}, "Job or lot 2: Choose the world"),
        ({"work1-kind": "second_class"}, "Job or lot 2: That leaves 20 berths for 70"),
    ],
)
def test_rejected_opening_state_changes_nothing_and_preserves_input(game, change, message):
    before = dump_game_state()
    page = game.post(game.gm, "move_in", **build_opening_state_form(game) | change).text
    assert message in page
    assert 'value="Wire"' in page
    assert dump_game_state() == before


def test_opening_state_sets_purses(game):
    form = {"month": 1, "die": "d6", "day": 1, "world": game.crew.world_id, "cash": 0}
    game.post(game.gm, "move_in", **form, **{f"purse_{game.captain.pk}": "45p"})
    assert get_purse_balances(game) == [45, 0]
    undo.undo_action(game.gm)
    undo.redo_action(game.gm)
    assert [entry.balance for entry in PurseEntry.objects.order_by("pk")] == [45, 0, 45]


def test_opening_state_marks_commission_as_haggled(game):
    row = {"title": "Wire", "kind": "freight", "quantity": 5, "commission": "8%"}
    row |= {"origin": game.crew.world_id, "destination": game.get_world("Boros").pk}
    form = {f"work0-{name}": value for name, value in (row | {"commission_haggled": "on"}).items()}
    game.post(game.gm, "move_in", month=1, die="d6", day=1, cash=0, world=row["origin"], **form)
    with raises_rejection("commission_already_haggled"):
        game.start_procedure("haggle_commission", "5/1", job_id=game.state.jobs_aboard[0].pk)
