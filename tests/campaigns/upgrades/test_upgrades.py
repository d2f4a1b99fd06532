import pytest

from tests import campaign_summary
from tests.campaign_files import export_campaign, import_campaign


@pytest.mark.parametrize("name", ["1", "1-busy", "2"])
def test_older_file_and_its_reexport_match_expected_summary(db, name):
    campaign_id = import_campaign(
        (campaign_summary.FORMATS_DIRECTORY / f"campaign-{name}.json").read_bytes()
    ).member.campaign_id
    assert campaign_summary.summarize_campaign(
        campaign_id
    ) == campaign_summary.load_expected_summary(name)
    reimported_id = import_campaign(export_campaign(campaign_id)).member.campaign_id
    assert (
        campaign_summary.summarize_current_state(reimported_id)
        == campaign_summary.load_expected_summary(name)["reads"]
    )
