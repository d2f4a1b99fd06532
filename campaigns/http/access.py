"""Authentication and authorization for every URL under a crew."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from campaigns.http.crew_page import CrewPageContext
from campaigns.http.errors import AccessDeniedError, NotAMemberError
from campaigns.http.idempotency import get_submission
from campaigns.http.page import FORM_METHODS, PAGE_METHODS, handle_wrong_method, redirect_to_sign_in
from campaigns.http.preconditions import check_preconditions
from campaigns.journal import notifications
from campaigns.journal.access import CrewAccess
from campaigns.models import Campaign, Character, Crew, Membership, User
from campaigns.presenters.jinja import build_url

P = ParamSpec("P")
AS_PLAYER_SESSION_KEY = "as_player"


def _lock_campaign(user: User, crew_id: int) -> None:
    # SQLite has no row locks: its write transaction already excludes other writers.
    if connection.features.has_select_for_update:
        crews = Crew.objects.filter(pk=crew_id, campaign__members__user=user)
        Campaign.objects.select_for_update().filter(pk__in=crews.values("campaign")).first()


def get_crew_access(request: HttpRequest, crew_id: int) -> CrewAccess | None:
    """Return the user's access to the crew, or None if the user is anonymous.

    Raise `NotAMemberError` for a non-member. In a POST's transaction, also lock the campaign.
    """
    if not isinstance(request.user, User):
        return None
    if connection.in_atomic_block and request.method == "POST":
        # The view runs under the campaign's row lock, so its checks cannot race.
        _lock_campaign(request.user, crew_id)
    members = Membership.objects.filter(user=request.user, campaign__crews=crew_id)
    member = members.select_related("campaign").first()
    if member is None:
        raise NotAMemberError
    member.user = request.user
    as_player = member.campaign_id in request.session.get(AS_PLAYER_SESSION_KEY, ())
    return CrewAccess(member, crew_id, as_player)


def crew_view(
    methods: tuple[str, ...] = PAGE_METHODS,
    *,
    gm: bool = False,
    economy: str = "",
    download_page: str = "",
) -> Callable[
    [Callable[Concatenate[CrewPageContext, P], HttpResponseBase]], Callable[..., HttpResponseBase]
]:
    """Decorate a crew view with access checks, and pass it a `CrewPageContext`.

    A non-member gets a 404, as does any request if the campaign does not use `economy`. With `gm`,
    a player gets a 403. For a download, `download_page` is the URL name to redirect to after
    sign-in. A POST runs in a write transaction, after its preconditions are checked.
    """

    def decorator(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def wrapper(request: HttpRequest, crew_id: int, **kwargs: Any) -> HttpResponseBase:
            submission = get_submission(request)
            if request.method == "POST" and request.user.is_authenticated:
                submission.begin_transaction(has_page=methods == FORM_METHODS)
            access = get_crew_access(request, crew_id)
            if access is None:
                return redirect_to_sign_in(
                    request, download_page and build_url(download_page, crew_id)
                )
            page = CrewPageContext(request, access)
            if economy and page.campaign.economy not in (economy, "both"):
                raise Http404
            if gm and not page.is_gm:
                raise AccessDeniedError("Only the GM can do that.", code="gm_required")
            if request.method not in methods:
                return handle_wrong_method(request, methods, page.build_url("bridge"))
            if request.method == "GET" and page.client_version == page.version:
                # Long polling: this response tells the server to wait for the next change.
                waiter_key = f"{page.campaign.pk} {access.member.user_id}"
                return HttpResponse(
                    status=204, headers={notifications.UNCHANGED_HEADER: waiter_key}
                )
            if (encoded_facts := request.POST.get("shown")) and not submission.rejection_message:
                check_preconditions(page.state, encoded_facts, gm=page.is_gm)
            return view(page, **kwargs)

        return wrapper

    return decorator


def get_controlled_character(page: CrewPageContext, character_id: int) -> Character:
    character = get_object_or_404(Character, crew=page.access.crew_id, pk=character_id)
    if not page.access.controls_character(character):
        raise AccessDeniedError(
            "Only its player or the GM can edit a character.", code="character_owner_required"
        )
    return character
