"""Keyset pagination."""

from campaigns.http.crew_page import CrewPageContext

PAGE_SIZE = 30


def build_older_page_url(page: CrewPageContext, before: int) -> str:
    query = page.request.GET.copy()
    query["before"] = str(before)
    return f"?{query.urlencode()}"
