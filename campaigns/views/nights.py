"""Game nights: the list, each one's recap, its title and the ship's log."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.actions import discord
from campaigns.actions import nights as actions
from campaigns.forms.history import PageFilterForm
from campaigns.forms.nights import EditParagraphForm, ParagraphForm, TitleForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.errors import AccessDeniedError
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.http.pagination import PAGE_SIZE, build_older_page_url
from campaigns.models import Night, Paragraph
from campaigns.queries import nights, recap, recap_markup
from campaigns.queries.discord import get_webhook_status
from rules.formatting import format_platinum


def _get_night(page: CrewPageContext, number: int) -> Night:
    return get_object_or_404(nights.get_nights(page.access.crew_id), number=number)


def _get_paragraph(page: CrewPageContext, paragraph_id: int) -> Paragraph:
    paragraphs = Paragraph.objects.filter(crew=page.access.crew_id).select_related("night")
    paragraph: Paragraph = get_object_or_404(paragraphs, pk=paragraph_id)
    return paragraph


def _describe_current_state(page: CrewPageContext) -> str:
    crew, parts = page.state.crew, []
    if page.campaign.uses_business:
        parts.append(f"Business die {crew.die}")
    if page.campaign.uses_cash:
        cash = f"{format_platinum(abs(crew.cash))} {'in debt' if crew.cash < 0 else 'on hand'}"
        parts += [crew.location_text, cash]
    return f"Now: month {crew.month}, {', '.join(parts)}."


def _build_discord_messages(
    page: CrewPageContext, period_label: str, recap_data: recap.Recap, night: Night | None
) -> list[str]:
    title, began_at = f"{page.state.ship} · {period_label}", night.began_at if night else None
    return recap_markup.build_messages(title, began_at, recap_data, _describe_current_state(page))


def _render_recap(
    page: CrewPageContext, recap_data: recap.Recap, night: Night | None, month: int | None = None
) -> HttpResponse:
    period_label = f"Month {month}" if month else str(night or "Recap")
    latest_number = nights.get_nights(page.access.crew_id).values_list("number", flat=True).first()
    return page.render(
        "crew/recap.html",
        form=PageFilterForm(page.request.GET),
        span=period_label,
        night=night,
        month=month,
        newest=latest_number or 0,
        story=recap_data,
        standing=_describe_current_state(page),
        own=[
            paragraph
            for paragraph in recap_data.paragraphs
            if actions.can_edit_paragraph(page.access, paragraph)
        ],
        messages=_build_discord_messages(page, period_label, recap_data, night),
        discord=get_webhook_status(page.access.crew_id) if page.is_gm else None,
    )


@crew_view()
def show_recap(page: CrewPageContext) -> HttpResponse:
    form, crew = PageFilterForm(page.request.GET), page.state.crew
    if form.is_valid() and (month := form.cleaned_data["month"]):
        return _render_recap(page, recap.build_month_recap(crew, month), None, month)
    night, recap_data = recap.build_last_game_recap(crew)
    return _render_recap(page, recap_data, night)


@crew_view()
def show_night(page: CrewPageContext, number: int) -> HttpResponse:
    night = _get_night(page, number)
    return _render_recap(page, recap.build_night_recap(page.state.crew, night), night)


@crew_view(ACTION_METHODS, gm=True)
def post_recap(page: CrewPageContext, number: int) -> HttpResponse:
    night = _get_night(page, number)
    messages = _build_discord_messages(
        page, str(night), recap.build_night_recap(page.state.crew, night), night
    )
    discord.enqueue_messages(
        page.access, messages=messages, description=f"The recap of night {number}"
    )
    return page.redirect_to("night", number, stay=True)


@crew_view()
def list_nights(page: CrewPageContext) -> HttpResponse:
    form, queryset = PageFilterForm(page.request.GET), nights.get_nights(page.access.crew_id)
    if form.is_valid() and form.cleaned_data["before"]:
        queryset = queryset.filter(number__lt=form.cleaned_data["before"])
    page_rows = list(queryset[: PAGE_SIZE + 1])
    older_page_url = (
        build_older_page_url(page, page_rows[-2].number) if len(page_rows) > PAGE_SIZE else ""
    )
    return page.render("crew/nights.html", nights=page_rows[:PAGE_SIZE], older=older_page_url)


@crew_view(FORM_METHODS, gm=True)
def set_title(page: CrewPageContext, number: int) -> HttpResponse:
    night = _get_night(page, number)
    form = TitleForm(page.post_data, initial={"title": night.title})
    if page.validate_form(form):
        actions.set_title(page.access, number=number, **form.cleaned_data)
        return page.redirect_to("night", number)
    return page.render_form(
        form, "crew/night_form.html", title=f"A title for night {number}", night=night
    )


@crew_view(FORM_METHODS)
def add_paragraph(page: CrewPageContext, number: int) -> HttpResponse:
    night, form = _get_night(page, number), ParagraphForm(page.post_data)
    if page.validate_form(form):
        actions.add_paragraph(page.access, number=number, **form.cleaned_data)
        return page.redirect_to("night", number)
    return page.render_form(
        form, "crew/night_form.html", title="The ship's log", button="Add it", night=night
    )


@crew_view(FORM_METHODS)
def edit_paragraph(page: CrewPageContext, paragraph_id: int) -> HttpResponse:
    paragraph = _get_paragraph(page, paragraph_id)
    if not actions.can_edit_paragraph(page.access, paragraph):
        raise AccessDeniedError(
            "Only its author or the GM can change a paragraph.", code="author_required"
        )
    form = EditParagraphForm(page.post_data, initial={"text": paragraph.text})
    if page.validate_form(form):
        actions.edit_paragraph(page.access, paragraph_id=paragraph_id, **form.cleaned_data)
        return page.redirect_to("night", paragraph.night.number)
    return page.render_form(
        form, "crew/night_form.html", title="The ship's log", night=paragraph.night
    )


@crew_view(ACTION_METHODS)
def delete_paragraph(page: CrewPageContext, paragraph_id: int) -> HttpResponse:
    number = actions.delete_paragraph(page.access, paragraph_id=paragraph_id)
    return page.redirect_to("night", number)
