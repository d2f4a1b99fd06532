"""Data series for charts. Each chart and its table render the same rows."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any

from django.db.models import Max, Sum

from campaigns.models import Crew, Topic
from campaigns.queries import history, ledger
from rules.business import STEPS
from rules.forecast import Forecast
from rules.jobs import JOB_KINDS

FORECAST_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
MAX_POINT_COUNT = 400
CAUSE_LABELS: dict[str, str] = {Topic.LOAN: "Loan", Topic.SPEND: "Spend", Topic.MONTH: "Month end"}


def _make_monotonic(dates: Sequence[int], today: int) -> list[int]:
    """Clamp each of `dates` to the later ones and `today`, as the GM can set the date back."""
    return list(accumulate(reversed(dates), min, initial=today))[:0:-1]


def build_die_series(crew: Crew) -> list[dict[str, Any]]:
    """Return a point per Business die change. `at` spaces a month's points around its number."""
    active_events = history.get_visible_events(crew.campaign_id, gm=False).filter(
        undoable=True, undone_by=None
    )
    active_events = active_events.filter(crew=crew).order_by("revision")
    # The series starts from the die that the GM set before the first play event.
    first_play = (
        active_events.filter(topic__in=CAUSE_LABELS).values_list("revision", "month").first()
    )
    start_revision, start_month = first_play or (0, crew.month)
    die_changes = active_events.filter(die_after__gt="", revision__gte=start_revision)
    rows = (
        list(die_changes.values_list("month", "topic", "die_before", "die_after"))
        if first_play
        else []
    )
    start_month, *months = _make_monotonic([start_month, *(row[0] for row in rows)], crew.month)
    points = [(start_month - 0.5, start_month, "Start", rows[0][2] if rows else crew.die)]
    for month, group in groupby(zip(months, rows, strict=True), key=lambda pair: pair[0]):
        month_rows = [row for _, row in group]
        for number, (_, topic, _, die) in enumerate(month_rows, 1):
            position = month - 0.5 + number / (len(month_rows) + 1)
            points.append((position, month, CAUSE_LABELS.get(topic, "GM"), die))
    points.append((crew.month + 0.5, crew.month, "Now", crew.die))
    return [
        {"at": round(position, 2), "month": month, "cause": cause, "die": die, "step": STEPS[die]}
        for position, month, cause, die in points
    ]


def build_forecast_series(forecast: Forecast) -> list[dict[str, Any]]:
    return [
        {
            "ahead": month,
            "flying": forecast.get_survival_probability(month),
            "steps": [
                forecast.get_step_quantile(month, quantile) for quantile in FORECAST_QUANTILES
            ],
        }
        for month in range(len(forecast.months))
    ]


def build_cash_series(crew: Crew) -> list[dict[str, int]]:
    """Return daily closing balances. An undone entry has its reversal's date, so they cancel."""
    dates = ledger.get_entries(crew.pk).values_list("day", "month")
    daily_totals = dates.annotate(moved=Sum("amount"), last=Max("pk")).exclude(moved=0)
    rows = list(daily_totals.order_by("last"))
    days = _make_monotonic([row[0] for row in rows], crew.day)
    months = _make_monotonic([row[1] for row in rows], crew.month)
    closing_by_day = {
        day: {"day": day, "month": month, "cash": cash}
        for day, month, cash in zip(days, months, accumulate(row[2] for row in rows), strict=True)
    }
    points = list(closing_by_day.values())
    return points[:: -(len(points) // MAX_POINT_COUNT + 1)][::-1]


def sum_earnings_by_kind(crew: Crew) -> list[dict[str, Any]]:
    job_entries = ledger.get_entries(crew.pk, kind__in=JOB_KINDS).values_list("kind")
    earned_by_kind = dict(job_entries.annotate(Sum("amount")))
    return [
        {"kind": kind.name, "earned": earned_by_kind[key]}
        for key, kind in JOB_KINDS.items()
        if earned_by_kind.get(key)
    ]
