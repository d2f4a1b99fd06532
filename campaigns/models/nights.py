"""Game nights, and what the crew writes about them."""

from django.db import models

from campaigns.models.accounts import Membership
from campaigns.models.base import MAX_NAME_LENGTH, VoidableModel
from campaigns.models.crew import Crew

MAX_PARAGRAPH_LENGTH = 4000


class Night(models.Model):
    """One game session, as a range of a crew's revisions. Undo does not affect it."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="nights", db_index=False)
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    first_revision = models.PositiveIntegerField()
    last_revision = models.PositiveIntegerField()
    began_at = models.DateTimeField()
    # The time of the event at `last_revision`.
    last_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["crew", "number"], name="numbered_nights")]

    def __str__(self) -> str:
        return f"Night {self.number}: {self.title}" if self.title else f"Night {self.number}"

    @property
    def revision_range(self) -> tuple[int, int]:
        return self.first_revision, self.last_revision


class Paragraph(VoidableModel):
    """A member's entry in the ship's log for one night."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+")
    night = models.ForeignKey(Night, models.CASCADE, related_name="+")
    player = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")
    author = models.CharField(max_length=MAX_NAME_LENGTH)
    text = models.TextField("paragraph", max_length=MAX_PARAGRAPH_LENGTH)

    unjournaled_fields = ("player_id",)

    def __str__(self) -> str:
        return self.text
