"""Game night titles and ship's log paragraphs. These actions are not undoable."""

from campaigns.journal import size
from campaigns.journal.access import CrewAccess
from campaigns.journal.action import Action, begin_action
from campaigns.models import EventDetail, Night, Paragraph, Topic
from campaigns.models.base import MAX_NAME_LENGTH
from campaigns.queries import nights
from rules.errors import ActionRejectedError


def _get_night(action: Action, number: int) -> Night:
    night = nights.get_nights(action.crew.pk).filter(number=number).first()
    if night is None:
        raise ActionRejectedError(f"This crew has had no night {number}.", code="night_not_found")
    return night


def can_edit_paragraph(access: CrewAccess, paragraph: Paragraph) -> bool:
    return access.is_gm or paragraph.player_id == access.member.pk


def _get_editable_paragraph(action: Action, paragraph_id: int) -> Paragraph:
    paragraphs = Paragraph.objects.filter(crew=action.crew, pk=paragraph_id).select_related("night")
    paragraph: Paragraph | None = paragraphs.first()
    if paragraph is None:
        raise ActionRejectedError("That paragraph is gone.", code="paragraph_not_found")
    if not can_edit_paragraph(action.access, paragraph):
        raise ActionRejectedError(
            "Only its author or the GM can change a paragraph.", code="author_required"
        )
    return paragraph


def _log_paragraph_event(action: Action, verb: str, paragraph: Paragraph) -> None:
    text = f"{action.access.name} {verb} the ship's log of night {paragraph.night.number}."
    lines = () if paragraph.void else (paragraph.text,)
    action.log_event(Topic.LOG, text, EventDetail(lines=lines), undoable=False)


def set_title(access: CrewAccess, *, number: int, title: str) -> None:
    with begin_action(access) as action:
        action.require_gm("title a night")
        night = _get_night(action, number)
        if len(title) > MAX_NAME_LENGTH:
            raise ActionRejectedError(
                f"Title is {len(title)} characters long, but the limit is {MAX_NAME_LENGTH}.",
                code="max_length",
            )
        if title != night.title:
            night.title = title
            night.save(update_fields=["title"])
            action.campaign.stored_bytes += size.measure_line(title)
            description = f"is titled “{title}”" if title else "has no title now"
            action.log_event(Topic.LOG, f"Night {number} {description}.", undoable=False)


def add_paragraph(access: CrewAccess, *, number: int, text: str) -> None:
    with begin_action(access) as action:
        night = _get_night(action, number)
        paragraph_count = nights.get_paragraphs(night).count()
        if paragraph_count >= nights.MAX_PARAGRAPH_COUNT:
            raise ActionRejectedError(
                f"Night {number} has {paragraph_count} paragraphs, "
                f"and the limit is {nights.MAX_PARAGRAPH_COUNT}.",
                code="paragraph_limit",
            )
        paragraph = Paragraph(
            crew=action.crew, night=night, player=access.member, author=access.name, text=text
        )
        action.save_row(paragraph)
        _log_paragraph_event(action, "adds to", paragraph)


def edit_paragraph(access: CrewAccess, *, paragraph_id: int, text: str) -> None:
    with begin_action(access) as action:
        paragraph = _get_editable_paragraph(action, paragraph_id)
        if action.update_row(paragraph, text=text):
            _log_paragraph_event(action, "rewrites a paragraph in", paragraph)


def delete_paragraph(access: CrewAccess, *, paragraph_id: int) -> int:
    """Void the paragraph, and return its night's number."""
    with begin_action(access) as action:
        paragraph = _get_editable_paragraph(action, paragraph_id)
        action.update_row(paragraph, void=True)
        _log_paragraph_event(action, "strikes a paragraph from", paragraph)
        return paragraph.night.number
