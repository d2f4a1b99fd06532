from functools import partial

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404

from campaigns.actions import accounts, campaigns
from campaigns.forms.accounts import CampaignNameForm, CreationPermissionForm
from campaigns.forms.campaigns import ArchiveForm
from campaigns.forms.fields import Form
from campaigns.http import progress
from campaigns.http.idempotency import SuccessRedirect, get_submission
from campaigns.http.page import ACTION_METHODS, PageContext, account_view
from campaigns.http.session_drafts import delete_session_drafts
from campaigns.journal import transit
from campaigns.models import Campaign, User
from campaigns.presenters.jinja import build_url
from campaigns.queries.hosting import list_campaign_summaries
from campaigns.signals import before_deletion


@account_view(host=True)
def show_hosting(page: PageContext, user: User) -> HttpResponse:
    return page.render(
        "host.html",
        users=list(User.objects.annotate(seats=Count("memberships")).order_by("handle")),
        open_links=accounts.list_open_links(user, User.objects.all()),
        campaigns=list_campaign_summaries(Campaign.objects.all()),
    )


@account_view(ACTION_METHODS, host=True)
def set_creation_permission(page: PageContext, user: User, user_id: int) -> HttpResponse:
    account, data = get_object_or_404(User, pk=user_id), page.parse_form(CreationPermissionForm)
    accounts.set_creation_permission(user, user_id=user_id, **data)
    permission_text = "may now" if data["allowed"] else "may no longer"
    return SuccessRedirect(build_url("host"), f"{account} {permission_text} create campaigns.")


@account_view(ACTION_METHODS, host=True)
def remove_account(page: PageContext, user: User, user_id: int) -> HttpResponse:
    page.parse_form(Form)
    removed_account = accounts.remove_account(user, user_id=user_id)
    return SuccessRedirect(build_url("host"), f"The account of {removed_account} is removed.")


@account_view(ACTION_METHODS, host=True)
def archive_campaign(page: PageContext, user: User, campaign_id: int) -> HttpResponse:
    campaign, data = get_object_or_404(Campaign, pk=campaign_id), page.parse_form(ArchiveForm)
    campaigns.set_archived_as_host(user, campaign=campaign, **data)
    return SuccessRedirect(
        build_url("host"), f"{campaign} is {'archived' if data['archived'] else 'reopened'}."
    )


@account_view(host=True)
def delete_campaign(page: PageContext, user: User, campaign_id: int) -> HttpResponse:
    active_transit = transit.get_active_transits().filter(pk=campaign_id, importer=None).first()
    if active_transit and page.post_data is None:
        return progress.render_progress(page, active_transit, f"Deleting {active_transit.campaign}")
    if (
        progress.get_followed_campaign_id(page)
        and not Campaign.objects.filter(pk=campaign_id).exists()
    ):
        messages.success(page.request, "The campaign is deleted.")
        return HttpResponseRedirect(build_url("host"))
    campaign = get_object_or_404(Campaign, pk=campaign_id, archived=True)
    form = CampaignNameForm(page.post_data)
    if form.is_valid() and campaigns.matches_campaign_name(campaign, form.cleaned_data["name"]):
        # Back up first: a backup cannot run inside the write transaction.
        before_deletion.send(campaign)
        delete_session_drafts(campaign_id)
        get_submission(page.request).call_after_transaction(
            partial(transit.delete_hidden_campaign, campaign_id)
        )
    if page.validate_form(form):
        campaigns.delete_campaign(user, campaign_id=campaign_id, **form.cleaned_data)
        return SuccessRedirect(build_url("host"), "The campaign is deleted.")
    intro = "All of its history goes, after one last backup. Type its name to confirm."
    return page.render(
        "delete_campaign.html",
        form=form,
        title=f"Delete {campaign}",
        intro=intro,
        button="Delete it for good",
        campaigns=list_campaign_summaries(Campaign.objects.filter(pk=campaign_id)),
    )
