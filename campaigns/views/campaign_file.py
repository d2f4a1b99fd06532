import tempfile
from datetime import timedelta
from functools import partial

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse, HttpResponseRedirect
from django.utils import timezone

from campaigns.campaign_file import exporter, importer
from campaigns.forms.campaigns import ImportForm
from campaigns.http import progress
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.downloads import build_filename
from campaigns.http.idempotency import SuccessRedirect, get_submission
from campaigns.http.page import PageContext, account_view
from campaigns.journal import transit
from campaigns.models import Submission, User
from campaigns.presenters.jinja import build_url
from rules.errors import ActionRejectedError

IMPORTED_MESSAGE = "Imported as a new campaign. Invite the players to it."


@crew_view(gm=True, download_page="settings")
def export_campaign(page: CrewPageContext) -> FileResponse:
    # Buffer in a temporary file, so that a slow download holds no transaction open.
    export_file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    exporter.write_campaign(page.campaign.pk, export_file)
    export_file.seek(0)
    filename = build_filename(page.campaign.name, "json", default_stem="campaign")
    response = FileResponse(export_file, as_attachment=True, filename=filename)
    response.block_size = 256 * 1024
    return response


def _build_rejection_key(user: User, campaign_id: int | str = "") -> str:
    return f"import {user.pk} {campaign_id}"


def get_latest_rejection(user: User) -> str:
    """Return the message of `user`'s latest rejected import, or "" if there is none.

    A rejection expires after a day, or when the user joins another campaign.
    """
    join_times = user.memberships.values_list("joined", flat=True)
    since = max([timezone.now() - timedelta(days=1), *join_times])
    rejections = Submission.objects.filter(key__startswith=_build_rejection_key(user), at__gt=since)
    latest = rejections.order_by("-at").first()
    return latest.answer["refusal"] if latest else ""


def _populate_campaign(campaign_import: transit.CampaignImport, form: ImportForm) -> None:
    try:
        importer.populate_campaign(
            campaign_import,
            importer.parse_campaign_file(
                form.cleaned_data["file"].read(), campaign_import.report_progress
            ),
        )
    except ActionRejectedError as error:
        form.add_error("file", forms.ValidationError(str(error), code=error.code))
        # Store the rejection for a client that has reloaded, and so will miss this response.
        key = _build_rejection_key(campaign_import.user, campaign_import.campaign.pk)
        Submission(key=key, answer={"refusal": str(error)}).save()


def _get_stored_rejection(user: User, campaign_id: int) -> str:
    submission = Submission.objects.filter(key=_build_rejection_key(user, campaign_id)).first()
    return submission.answer["refusal"] if submission else transit.INTERRUPTED_MESSAGE


@account_view(creator=True)
def import_campaign(page: PageContext, user: User) -> HttpResponse:
    form, submission = (
        ImportForm(page.post_data, page.request.FILES or None),
        get_submission(page.request),
    )
    active_transit, rejection_message = (
        transit.get_active_transits().filter(importer=user).first(),
        "",
    )
    if page.post_data is None:
        if active_transit:
            return progress.render_progress(page, active_transit, "Importing a campaign")
        if campaign_id := progress.get_followed_campaign_id(page):
            if member := user.memberships.filter(campaign=campaign_id).first():
                messages.success(page.request, IMPORTED_MESSAGE)
                return HttpResponseRedirect(build_url("people", member.crew_id))
            rejection_message = _get_stored_rejection(user, campaign_id)
    elif active_transit and submission.key and active_transit.key == submission.key:
        return SuccessRedirect(progress.build_progress_url(page, active_transit))
    elif form.is_valid() and not submission.rejection_message:
        campaign_import = transit.CampaignImport(user, submission.key)
        submission.call_after_transaction(
            partial(transit.delete_hidden_campaign, campaign_import.campaign.pk)
        )
        _populate_campaign(campaign_import, form)
    # The transaction starts here, so the idempotency key commits with the campaign's publication.
    if page.validate_form(form):
        return SuccessRedirect(
            build_url("people", campaign_import.publish_campaign().crew_id), IMPORTED_MESSAGE
        )
    return page.render(
        "import_campaign.html",
        form=form,
        title="Import a campaign",
        intro="It becomes a new campaign with you as GM. Players claim their characters by invite.",
        button="Import",
        refusal=rejection_message,
    )
