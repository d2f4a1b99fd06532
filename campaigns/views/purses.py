from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.actions import purses
from campaigns.forms.ledger import PurseForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import FORM_METHODS
from campaigns.models.ledger import PURSE_KINDS
from campaigns.queries import ledger

MAX_LISTED_ENTRIES = 10


@crew_view(FORM_METHODS, economy="cash")
def show_purse(page: CrewPageContext, character_id: int) -> HttpResponse:
    crew = page.state.crew
    character = get_object_or_404(crew.characters, pk=character_id)
    recipients = [recipient for recipient in page.state.characters if recipient != character]
    form = PurseForm(page.post_data, recipients, can_earn=page.access.can_decide_money(page.state))
    if page.validate_form(form):
        operation, amount, reason = (form.cleaned_data[name] for name in ("do", "amount", "why"))
        if operation in ("spend", "earn"):
            signed_amount = amount if operation == "earn" else -amount
            purses.book_purse_entry(
                page.access, character_id=character_id, amount=signed_amount, why=reason
            )
        else:
            recipient_id = None if operation == "ship" else int(operation)
            purses.transfer_money(
                page.access, character_id=character_id, to=recipient_id, amount=amount, why=reason
            )
        return page.redirect_to("purse", character_id)
    return page.render(
        "crew/purse.html",
        title=f"{character}'s purse",
        form=form,
        character=character,
        rows=ledger.list_recent_entries(
            crew.campaign_id, crew.pk, limit=MAX_LISTED_ENTRIES, character=character_id
        ),
        kinds=PURSE_KINDS,
    )
