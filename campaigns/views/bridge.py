"""The bridge (a crew's main page), and the views that start and advance a procedure."""

from django.http import Http404, HttpResponse, JsonResponse

from campaigns.actions import procedures, undo
from campaigns.actions.calendar import close_month
from campaigns.forms import play
from campaigns.forms.rolls import AmendPromptRollForm, RollForm, SaleForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.procedures import prompts
from campaigns.procedures.haggling import DEAL_KINDS
from campaigns.procedures.registry import build_procedure
from campaigns.procedures.work_search import SEARCH_KINDS
from campaigns.queries import nights
from campaigns.queries.discord import get_webhook_status
from campaigns.queries.rolls import build_trait_checks
from campaigns.queries.secrets import get_public_jobs
from rules.errors import ActionRejectedError
from rules.month_end import build_monthly_test


@crew_view()
def show_bridge(page: CrewPageContext) -> HttpResponse:
    state, officer = page.state, page.state.best_officer
    night = page.snapshot.night_needing_reset if page.is_gm and page.can_act else None
    return page.render(
        "crew/bridge.html",
        discord=get_webhook_status(state.crew.pk) if page.is_gm else None,
        new_night=night if night and nights.is_opening(night) else None,
        open_rolls=page.list_open_rolls(),
        pads=[build_trait_checks(state, character) for character in page.own_characters],
        next_test=officer
        and state.build_check(officer, build_monthly_test(state.business_state, officer.sheet)),
    )


def _start_procedure(page: CrewPageContext, kind: str, job_id: int | None = None) -> HttpResponse:
    if page.post_data is not None:
        data = page.parse_form(SaleForm)
        procedures.start_procedure(
            page.access,
            kind=kind,
            job_id=job_id,
            question_number=data["question"],
            attempt=data["attempt"],
            purpose=data["to"],
            terms={name: data[name] for name in ("buyer_die", "buyer_wild") if data["buyer_die"]},
        )
        return page.redirect_to()
    try:
        prompt = prompts.OpenPrompt(page.state, build_procedure(page.state, kind, job_id))
    except ActionRejectedError as error:
        return page.render("crew/refused.html", title="Not just now", reason=error)
    return page.render("crew/begin.html", question=prompt, selling=kind == "sell")


@crew_view(FORM_METHODS, gm=True, economy="business")
def call_month_end(page: CrewPageContext) -> HttpResponse:
    return _start_procedure(page, "month_end")


@crew_view(ACTION_METHODS, gm=True)
def advance_month(page: CrewPageContext) -> HttpResponse:
    close_month(page.access)
    return page.redirect_to()


@crew_view(FORM_METHODS, economy="cash")
def find_work(page: CrewPageContext, search: str) -> HttpResponse:
    if search not in SEARCH_KINDS:
        raise Http404
    return _start_procedure(page, search)


@crew_view(FORM_METHODS, economy="cash")
def start_deal(page: CrewPageContext, job_id: int, dealing: str) -> HttpResponse:
    # Closed jobs match too, so that a stale page gets a rejection message instead of a 404.
    if (
        dealing not in DEAL_KINDS
        or not get_public_jobs(page.access.crew_id).filter(pk=job_id).exists()
    ):
        raise Http404
    return _start_procedure(page, dealing, job_id)


@crew_view(ACTION_METHODS)
def roll_dice(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(RollForm)
    procedures.roll_dice(
        page.access, question_number=data["question"], attempt=data["attempt"], purpose=data["to"]
    )
    return page.redirect_to()


@crew_view(ACTION_METHODS)
def amend_roll(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(AmendPromptRollForm)
    procedures.amend_roll(
        page.access, question_number=data["question"], amendment=data["amendment"]
    )
    return page.redirect_to()


@crew_view(ACTION_METHODS)
def keep_result(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(play.PromptForm)
    procedures.keep_result(page.access, question_number=data["question"])
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True)
def record_losses(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(play.LossesForm)
    procedures.record_losses(page.access, question_number=data.pop("question"), **data)
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True)
def cancel_procedure(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(play.PromptForm)
    undo.cancel_procedure(page.access, question_number=data["question"])
    return page.redirect_to()


@crew_view(ACTION_METHODS, gm=True)
def undo_action(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(play.UndoForm)
    undo.undo_action(page.access, **data)
    return page.redirect_to(stay=True)


@crew_view(ACTION_METHODS, gm=True)
def redo_action(page: CrewPageContext) -> HttpResponse:
    data = page.parse_form(play.UndoForm)
    undo.redo_action(page.access, **data)
    return page.redirect_to(stay=True)


@crew_view()
def get_turn(page: CrewPageContext) -> HttpResponse:
    """Return the viewer's turn text. Background tabs poll this instead of long polling."""
    return JsonResponse({"turn": page.turn_text})
