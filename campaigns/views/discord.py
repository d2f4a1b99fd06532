from django.conf import settings
from django.http import HttpResponse

from campaigns.actions import discord
from campaigns.forms.discord import WebhookForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS
from campaigns.queries.discord import get_webhook_status


@crew_view(FORM_METHODS, gm=True)
def connect_webhook(page: CrewPageContext) -> HttpResponse:
    webhook_status = get_webhook_status(page.access.crew_id)
    current_scope = "books" if webhook_status and webhook_status.books_only else "all"
    form = WebhookForm(page.post_data, initial={"sends": current_scope})
    if page.validate_form(form):
        books_only = (form.cleaned_data["sends"] or current_scope) == "books"
        discord.connect_webhook(
            page.access, address=form.cleaned_data["url"], books_only=books_only
        )
        return page.redirect_to("discord")
    if webhook_status and not webhook_status.stopped:
        form.fields["url"].help_text = "One is saved. Leave this empty to keep it."
    return page.render(
        "crew/discord.html",
        form=form,
        channel=webhook_status,
        switched_off=not settings.DISCORD_URL,
    )


@crew_view(ACTION_METHODS, gm=True)
def send_test(page: CrewPageContext) -> HttpResponse:
    discord.enqueue_test_message(page.access)
    return page.redirect_to("discord", stay=True)


@crew_view(ACTION_METHODS, gm=True)
def disconnect_webhook(page: CrewPageContext) -> HttpResponse:
    discord.disconnect_webhook(page.access)
    return page.redirect_to("discord")
