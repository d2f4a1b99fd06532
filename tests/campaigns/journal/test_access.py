from campaigns.actions import business, campaigns, procedures
from campaigns.journal.access import CrewAccess
from campaigns.procedures.runner import RollAttempt
from tests.rejections import get_rejection_code, raises_rejection


def test_member_of_another_crew_has_read_only_access(game):
    other_crew = campaigns.add_crew(game.gm, crew=campaigns.NewCrew("Rust Bucket", "Vane"))
    spectator = CrewAccess(game.player.member, other_crew.pk)
    client = game.create_client(spectator)
    assert "Rust Bucket" in client.get(f"/crew/{other_crew.pk}/").text
    response = client.post(f"/crew/{other_crew.pk}/business/upgrade/", {"story": ""})
    assert get_rejection_code(response) == "crew_member_required"


def test_settings_restrict_money_and_typed_dice_to_gm(game):
    game.set_campaign(gm_decides_money=True, gm_types_dice=True)
    with raises_rejection("gm_required_for_money"):
        business.take_loan(game.player, lender="legitimate")
    game.start_procedure("month_end", "3/4")
    with raises_rejection("gm_required_for_typed_dice"):
        game.roll_dice("5/5")
    procedures.roll_dice(game.player, question_number=game.question_number, attempt=RollAttempt())
    game.keep_result()
    assert game.crew.month == 2
