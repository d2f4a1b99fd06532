"""The GM's desk: corrections, and the opening state of a campaign already in progress."""

from django.http import HttpResponse
from django.shortcuts import redirect

from campaigns.actions import cash_corrections, corrections, opening_state
from campaigns.forms import desk as forms
from campaigns.http.access import AS_PLAYER_SESSION_KEY, crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.errors import AccessDeniedError
from campaigns.http.idempotency import SuccessRedirect
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.journal import notifications
from campaigns.queries import history
from campaigns.queries.payments import find_correctable_payments
from rules.errors import ActionRejectedError


@crew_view(gm=True)
def show_desk(page: CrewPageContext) -> HttpResponse:
    form = forms.ReasonForm({"reason": "-", "corrects": page.request.GET.get("corrects")})
    revision = form.cleaned_data["reason"].corrects if form.is_valid() else None
    original_event = (
        history.get_visible_events(page.campaign.pk, gm=True).filter(revision=revision or 0).first()
    )
    payments, rejection_message = [], ""
    try:
        if original_event:
            payments = find_correctable_payments(page.state.crew, original_event.revision)
    except ActionRejectedError as error:
        rejection_message = str(error)
    return page.render(
        "crew/desk.html", original=original_event, payments=payments, refusal=rejection_message
    )


@crew_view(ACTION_METHODS, gm=True, economy="business")
def set_die(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(forms.DieForm)
    corrections.set_die(page.access, **data)
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def adjust_cash(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(forms.CashForm)
    cash_corrections.adjust_cash(page.access, **data)
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def move_date(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(forms.MoveDateForm)
    corrections.move_date(page.access, **data)
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True, economy="cash")
def grant_search(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(forms.ReasonForm)
    corrections.grant_search(page.access, **data)
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True)
def overrule_roll(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(forms.OverruleForm)
    corrections.overrule_roll(page.access, question_number=data.pop("question"), **data)
    return page.redirect_to()


@crew_view(FORM_METHODS, gm=True)
def set_opening_state(page: CrewPageContext) -> HttpResponse:
    form = forms.OpeningStateForm(page.post_data, page.state)
    if page.validate_form(form):
        opening_state.set_opening_state(page.access, **form.action_arguments)
        return page.redirect_to()
    return page.render_form(
        form,
        "crew/move_in.html",
        title="A campaign in progress",
        intro="Write down how things stand today. Nothing is charged again.",
        button="Bring the books up to date",
    )


@crew_view(FORM_METHODS)
def view_as_player(page: CrewPageContext) -> HttpResponse:
    """Toggle the player view. Check `member.is_gm`, because `page.is_gm` is false in that view."""
    if not page.access.member.is_gm:
        raise AccessDeniedError("Only the GM can do that.", code="gm_required")
    if page.post_data is None:
        return redirect(page.build_url("menu"))
    other_campaign_ids = set(page.request.session.get(AS_PLAYER_SESSION_KEY, ())) - {
        page.campaign.pk
    }
    enabled_ids = [page.campaign.pk] if page.request.POST.get("on") else []
    page.request.session[AS_PLAYER_SESSION_KEY] = [*other_campaign_ids, *enabled_ids]
    # Save before the commit, which makes the GM's other tabs poll again.
    page.request.session.save()
    notifications.publish_change(page.campaign.pk)
    return SuccessRedirect(page.build_url("bridge"))
