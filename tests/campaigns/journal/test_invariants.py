from dataclasses import replace

from campaigns.actions import business, campaigns, characters, corrections, members, undo
from campaigns.journal import invariants
from campaigns.journal.access import CrewAccess
from rules import month_end
from tests import campaign_summary
from tests.campaign_files import export_campaign, import_campaign
from tests.rejections import raises_rejection


def test_existing_loan_stays_valid_after_term_and_boost_limits_shrink(game, monkeypatch):
    initial_state = campaign_summary.summarize_crew(game.crew_id)
    business.take_loan(game.gm, lender="nefarious")
    monkeypatch.setattr("rules.business.REPAYMENT_COUNT", 4)
    lenders = month_end.LENDERS
    monkeypatch.setitem(lenders, "nefarious", replace(lenders["nefarious"], boost=1))

    def correct_loan(**values):
        (loan,) = game.state.loans
        reason = corrections.Reason("A slip")
        corrections.correct_row(game.gm, row=loan, values=values, reason=reason)

    correct_loan(name="Niska")
    with raises_rejection("loan_term_limit", 4):
        correct_loan(boost=0, repayments=7)
    export_after_signing = export_campaign(game.campaign_id)
    game.play_month_end("5/5")
    game.play_month_end("3/6+5")
    assert [loan.repayments for loan in game.state.loans] == [5]
    for data in (export_after_signing, export_campaign(game.campaign_id)):
        copy = import_campaign(data)
        assert campaign_summary.summarize_campaign(copy.member.campaign_id)["undone"]["crews"] == {
            game.crew.name: initial_state
        }
    undo.undo_action(game.gm)
    assert [loan.repayments for loan in game.state.loans] == [6]


def test_character_limit_applies_to_hire_and_undo(game, monkeypatch):
    monkeypatch.setattr(invariants, "MAX_CHARACTER_COUNT", 2)
    other = campaigns.add_crew(game.gm, crew=campaigns.NewCrew("Rust Bucket", "Vane"))
    token = members.create_invite(CrewAccess(game.gm.member, other.pk)).token
    spectator = CrewAccess(
        members.join_campaign(token, game.player.member.user, change_crew=True).member, game.crew_id
    )
    with raises_rejection("character_limit", 2):
        business.spend_steps(spectator, spend_key="hire")
    sparrow = game.state.characters[1].pk
    characters.edit_character(game.gm, character_id=sparrow, values={"aboard": False})
    characters.add_character(game.player, values={"name": "Kit"})
    with raises_rejection("character_limit", 2):
        undo.undo_action(game.gm)
