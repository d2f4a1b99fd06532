from collections import Counter

from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header, urlencode

from campaigns.actions import cash
from campaigns.forms.history import PageFilterForm
from campaigns.forms.ledger import EntryForm, LedgerFilterForm, SharesForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.downloads import build_filename
from campaigns.http.errors import render_error
from campaigns.http.idempotency import get_first_error, get_first_error_code
from campaigns.http.page import FORM_METHODS
from campaigns.http.pagination import PAGE_SIZE, build_older_page_url
from campaigns.queries import ledger
from campaigns.queries.totals import get_campaign_totals
from rules.formatting import format_platinum

FILTER_NAMES = ("q", "topic", "month", "purse")
MONTHS_PER_PAGE = 12


@crew_view(economy="cash")
def list_entries(page: CrewPageContext) -> HttpResponse:
    form, rows = LedgerFilterForm(page.request.GET, ledger.list_purse_holders(page.state)), []
    if form.is_valid():
        rows = ledger.list_recent_entries(
            page.campaign.pk, page.access.crew_id, limit=PAGE_SIZE + 1, **form.get_filters()
        )
    filters = {name: text for name in FILTER_NAMES if (text := form.data.get(name))}
    return page.render(
        "crew/ledger.html",
        form=form,
        rows=rows[:PAGE_SIZE],
        older=build_older_page_url(page, rows[-2][0]) if len(rows) > PAGE_SIZE else "",
        query=urlencode(filters),
    )


@crew_view(economy="cash")
def show_totals(page: CrewPageContext) -> HttpResponse:
    form = PageFilterForm(page.request.GET)
    # Entries can be dated after the current month if the GM moved the date back.
    booked_months = ledger.get_entries(page.access.crew_id).order_by("-month").values_list("month")
    latest_month = max(page.state.crew.month, *(booked_months.first() or (1,)))
    before = (form.is_valid() and form.cleaned_data["before"]) or latest_month + 1
    first_month = max(1, before - MONTHS_PER_PAGE)
    totals_by_month = ledger.sum_by_month(page.access.crew_id, first_month, before - 1)
    totals_by_kind: Counter[str] = Counter()
    for month_totals in totals_by_month.values():
        totals_by_kind.update(month_totals)
    return page.render(
        "crew/totals.html",
        whole=get_campaign_totals(page.access.crew_id),
        months=totals_by_month,
        overall=dict(totals_by_kind.most_common()),
        span=f"Months {first_month} to {before - 1}",
        older=build_older_page_url(page, first_month) if first_month > 1 else "",
    )


@crew_view(economy="cash", download_page="ledger")
def download_csv(page: CrewPageContext) -> HttpResponseBase:
    holders = ledger.list_purse_holders(page.state)
    form = LedgerFilterForm(page.request.GET, holders)
    if not form.is_valid():
        return render_error(
            page.request,
            400,
            "No such ledger",
            get_first_error(form),
            code=get_first_error_code(form),
        )
    purse_holder = next(
        (holder for holder in holders if holder.pk == form.cleaned_data["purse"]), None
    )
    filename = build_filename(f"ledger-{purse_holder or page.state.ship}", "csv")
    return StreamingHttpResponse(
        ledger.generate_csv(ledger.get_entries(page.access.crew_id, **form.get_filters())),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


@crew_view(FORM_METHODS, economy="cash")
def book_entry(page: CrewPageContext) -> HttpResponse:
    repairable_damage = page.state.damage if page.is_gm else []
    form = EntryForm(page.post_data, repairable_damage, page.request.GET.get("kind", ""))
    if page.validate_form(form):
        cash.book_entry(page.access, **form.cleaned_data)
        return page.redirect_to("ledger")
    return page.render_form(form, title="Book an entry", button="Book it", back="ledger")


@crew_view(FORM_METHODS, economy="cash")
def pay_shares(page: CrewPageContext) -> HttpResponse:
    form = SharesForm(page.post_data, page.state.characters)
    cash_text = format_platinum(max(0, page.state.crew.cash))
    if page.validate_form(form):
        cash.pay_shares(page.access, amount=form.cleaned_data["amount"], parts=form.parts)
        return page.redirect_to("ledger")
    return page.render_form(
        form,
        title="Pay shares",
        intro=f"{cash_text} is on hand. What does not divide evenly stays with the ship.",
        button="Pay the crew",
        shows=["cash"],
        back="ledger",
    )
