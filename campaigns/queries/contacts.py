"""A crew's contacts, and its jobs, loans and favours with each."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet, Sum

from campaigns.models import Alias, Contact, Favour, Job, JobStatus, LedgerEntry, Loan
from campaigns.models.base import normalize_name
from campaigns.queries.payments import get_corrections

MAX_SETTLED_FAVOURS = 10


def get_contacts(crew_id: int, search_text: str = "") -> QuerySet[Contact]:
    contacts: QuerySet[Contact] = Contact.objects.filter(crew=crew_id).select_related("world")
    if key := normalize_name(search_text):
        contacts = contacts.filter(
            pk__in=Alias.objects.filter(crew=crew_id, key__contains=key).values("contact")
        )
    return contacts.order_by("-pk")


def list_open_favours(crew_id: int) -> list[Favour]:
    return list(
        Favour.objects.filter(crew=crew_id, settled=False).select_related("contact").order_by("pk")
    )


@dataclass(frozen=True)
class ContactHistory:
    names: list[str]
    jobs: list[Job]
    loans: list[Loan]
    earned: int
    favours: list[Favour]


def get_contact_history(
    contact: Contact, *, gm: bool, limit: int, before_job_id: int | None
) -> ContactHistory:
    """Return up to `limit` jobs and loans, newest first. `before` is a job id cursor."""
    crew_id, names = contact.crew_id, list(contact.aliases.values_list("name", flat=True))
    jobs = Job.objects.filter(Q(crew=crew_id, client__in=names) | Q(crew=crew_id, buyer__in=names))
    paid_revisions = jobs.filter(status__in=[JobStatus.DELIVERED, JobStatus.SOLD]).values(
        "paid_revision"
    )
    corrections = get_corrections(crew_id, paid_revisions).values("revision")
    entries = LedgerEntry.objects.filter(
        crew=crew_id, revision__in=paid_revisions.union(corrections)
    )
    visible_jobs = jobs if gm else jobs.exclude(status=JobStatus.PREPARED)
    favours = contact.favours.order_by("-pk")
    return ContactHistory(
        names,
        list(
            (visible_jobs.filter(pk__lt=before_job_id) if before_job_id else visible_jobs).order_by(
                "-pk"
            )[:limit]
        ),
        list(Loan.objects.filter(crew=crew_id, name__in=names).order_by("-pk")[:limit]),
        entries.aggregate(earned=Sum("amount", default=0))["earned"],
        [*favours.filter(settled=False), *favours.filter(settled=True)[:MAX_SETTLED_FAVOURS]],
    )
