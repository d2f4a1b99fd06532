"""The progress page of a campaign import or deletion."""

from django.http import HttpResponse

from campaigns.http.page import PageContext
from campaigns.models import Transit

REFRESH_SECONDS = 2


def build_progress_url(page: PageContext, transit: Transit) -> str:
    return f"{page.request.path}?following={transit.pk}"


def get_followed_campaign_id(page: PageContext) -> int | None:
    """Return the campaign ID in the `following` query parameter, or None if invalid or a POST."""
    raw_id = page.request.GET.get("following", "")
    return (
        int(raw_id) if page.post_data is None and raw_id.isdecimal() and len(raw_id) < 19 else None
    )


def render_progress(page: PageContext, transit: Transit, title: str) -> HttpResponse:
    refresh_url = build_progress_url(page, transit)
    response = page.render("progress.html", transit=transit, title=title, again=refresh_url)
    response["Refresh"] = f"{REFRESH_SECONDS}; url={refresh_url}"
    return response
