import pytest

from tests.campaigns.helpers import call_captain_roll
from tests.html_forms import parse_form_data


@pytest.mark.parametrize(("trait", "die"), [("Vigor", "d4"), ("Boating", "d4-2")])
def test_absent_attribute_defaults_to_d4_and_absent_skill_to_unskilled(game, trait, die):
    call_captain_roll(game, trait)
    form = parse_form_data(
        game.get_html(game.player, "bridge"), f"call-{game.state.calls[0].pk}-roll"
    )
    assert form["die"] in (die, [die])
