from django.db import models

from campaigns.models import Contact, World
from campaigns.models.base import MAX_NOTE_LENGTH, VoidableModel
from campaigns.models.crew import Crew, Loan
from campaigns.models.jobs import Job


class Note(VoidableModel):
    """A GM's note on a job, a loan, a world, a contact or, if all are null, the crew.

    Notes have their own table so that no row that players load contains a secret.
    """

    SUBJECT_FIELDS = ("job", "loan", "world", "contact")

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="notes")
    job = models.ForeignKey(Job, models.CASCADE, null=True, blank=True, related_name="+")
    loan = models.ForeignKey(Loan, models.CASCADE, null=True, blank=True, related_name="+")
    world = models.ForeignKey(World, models.CASCADE, null=True, blank=True, related_name="+")
    contact = models.ForeignKey(Contact, models.CASCADE, null=True, blank=True, related_name="+")
    text = models.TextField("note", max_length=MAX_NOTE_LENGTH)
    revealed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text

    @property
    def subject(self) -> str:
        return str(self.job or self.loan or self.world or self.contact or "the crew")
