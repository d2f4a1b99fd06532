from django.http import HttpResponse

from campaigns.actions import table_links
from campaigns.forms.table_links import LinkForm
from campaigns.http.access import crew_view
from campaigns.http.crew_page import CrewPageContext
from campaigns.http.page import ACTION_METHODS, FORM_METHODS


@crew_view(FORM_METHODS, gm=True)
def pin_link(page: CrewPageContext) -> HttpResponse:
    form = LinkForm(page.post_data)
    if page.validate_form(form):
        table_links.pin_link(page.access, **form.cleaned_data)
        return page.redirect_to("table_links")
    return page.render_form(
        form,
        "crew/table_links.html",
        title="The table's links",
        intro="Everyone in the campaign finds these under More.",
        button="Pin it",
        back="menu",
    )


@crew_view(ACTION_METHODS, gm=True)
def unpin_link(page: CrewPageContext, link_id: int) -> HttpResponse:
    table_links.unpin_link(page.access, link_id=link_id)
    return page.redirect_to("table_links")
