"""Creates and renames contacts to match the names on jobs and loans, in the same action."""

from django.db.models import Q

from campaigns.journal.action import Action
from campaigns.models import Alias, Contact, Job, JobStatus, JournaledModel, Loan, RowChange, World
from campaigns.models.base import normalize_name
from rules import goods
from rules.dice import FaceGenerator

# These create no contact: the crew never accepted the job, and a prepared job is secret.
UNACCEPTED_STATUSES = (JobStatus.PREPARED, JobStatus.OFFERED, JobStatus.DECLINED, JobStatus.LAPSED)
MAX_NAME_ATTEMPTS = 4
MAX_LOCAL_CONTACTS = 20


def find_aliases(crew_id: int, name: str) -> list[Alias]:
    return list(
        Alias.objects.filter(crew=crew_id, key=normalize_name(name)).select_related("contact")
    )


def add_alias(action: Action, contact_id: int, name: str) -> None:
    if all(alias.name != name for alias in find_aliases(action.crew.pk, name)):
        action.save_row(
            Alias(crew=action.crew, contact_id=contact_id, name=name, key=normalize_name(name))
        )


def _find_voided_contact(crew_id: int, name: str) -> Contact | None:
    """Return a contact named `name` whose creation was undone. Reusing it keeps its notes."""
    aliases = Alias._base_manager.filter(crew=crew_id, key=normalize_name(name), contact__void=True)
    contacts = (alias.contact for alias in aliases.select_related("contact").order_by("-pk"))
    return next(
        (contact for contact in contacts if normalize_name(contact.name) == normalize_name(name)),
        None,
    )


def _ensure_contact(action: Action, name: str, world: World | None) -> None:
    if not name:
        return
    contact_ids = [alias.contact_id for alias in find_aliases(action.crew.pk, name)]
    if not contact_ids:
        contact = _find_voided_contact(action.crew.pk, name) or Contact(crew=action.crew)
        action.update_row(contact, name=name, world=world, void=False)
        contact_ids.append(contact.pk)
    add_alias(action, contact_ids[0], name)


def _has_dealings(contact: Contact) -> bool:
    crew_id, names = contact.crew_id, list(contact.aliases.values_list("name", flat=True))
    jobs = Job.objects.filter(Q(crew=crew_id, client__in=names) | Q(crew=crew_id, buyer__in=names))
    loans = Loan.objects.filter(crew=crew_id, name__in=names)
    return loans.exists() or jobs.exclude(status__in=UNACCEPTED_STATUSES).exists()


def _rename_contact(action: Action, change: RowChange | None, field_name: str) -> None:
    """Rename the contact if `field_name` changed, unless it is a client with other dealings."""
    old_name, new_name = change.fields.get(field_name, ("", "")) if change else ("", "")
    aliases = find_aliases(action.crew.pk, old_name) if old_name and new_name else []
    if not aliases:
        return
    contact = aliases[0].contact
    is_respelling = (
        normalize_name(new_name) == normalize_name(old_name) == normalize_name(contact.name)
    )
    is_reassigned = field_name == "client" and _has_dealings(contact)
    if is_respelling or not (find_aliases(action.crew.pk, new_name) or is_reassigned):
        action.update_row(contact, name=new_name)
        add_alias(action, contact.pk, new_name)


def sync_contacts(action: Action, row: JournaledModel, change: RowChange | None = None) -> None:
    """Update contacts for the names on `row`. `change` is its just-saved edit, if any."""
    if isinstance(row, Loan):
        _rename_contact(action, change, "name")
        _ensure_contact(action, row.name, action.crew.port if action.campaign.uses_cash else None)
    elif isinstance(row, Job) and row.status not in UNACCEPTED_STATUSES:
        if change and "status" not in change.fields:
            _rename_contact(action, change, "client")
        _ensure_contact(action, row.client, row.origin)
        _ensure_contact(action, row.buyer if row.status == JobStatus.SOLD else "", action.crew.port)


def choose_contact_name(action: Action, generate_face: FaceGenerator) -> str:
    """Return a random employer or buyer name: an unused one or a local contact's."""
    crew, name_index = action.crew, generate_face(len(goods.NPC_NAMES)) - 1
    local_contacts = Contact.objects.filter(crew=crew, world=crew.world, retired=False).order_by(
        "-pk"
    )
    local_names: list[str] = list(
        local_contacts.values_list("name", flat=True)[:MAX_LOCAL_CONTACTS]
    )
    if not local_names or name_index % goods.REPEAT_CONTACT_ODDS:
        for name in (goods.NPC_NAMES * 2)[name_index : name_index + MAX_NAME_ATTEMPTS]:
            if not find_aliases(crew.pk, name):
                return name
    # Return no name rather than that of a retired contact or one from another world.
    return (
        local_names[name_index // goods.REPEAT_CONTACT_ODDS % len(local_names)]
        if local_names
        else ""
    )
