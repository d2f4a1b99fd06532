"""NPCs that a crew has dealt with, and the favours owed in either direction."""

from django.db import models

from campaigns.models.base import MAX_NAME_LENGTH, MAX_STORY_LENGTH, VoidableModel
from campaigns.models.campaign import World
from campaigns.models.crew import Crew


class Contact(VoidableModel):
    """An NPC employer, buyer or lender. Only public events create one, so none is secret."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+", editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    world = models.ForeignKey(World, models.RESTRICT, null=True, blank=True, related_name="+")
    retired = models.BooleanField("retired: offers no more work", default=False)

    def __str__(self) -> str:
        return self.name


class Alias(VoidableModel):
    """A spelling of a contact's name. Jobs and loans store names, which aliases resolve."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+", db_index=False)
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # `normalize_name(name)`, shared by spellings that differ only in case or spacing.
    key = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["crew", "key"], name="contacts_by_name")]

    def __str__(self) -> str:
        return self.name


class Favour(VoidableModel):
    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+", db_index=False)
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="favours")
    # True if the crew owes the contact, false if the contact owes the crew.
    crew_owes = models.BooleanField()
    what = models.CharField("what for", max_length=MAX_STORY_LENGTH)
    settled = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["crew", "settled"], name="open_favours")]

    def __str__(self) -> str:
        debt = (
            f"The crew owes {self.contact}" if self.crew_owes else f"{self.contact} owes the crew"
        )
        return f"{debt}: {self.what}"
