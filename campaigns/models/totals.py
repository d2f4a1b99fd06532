from django.db import models

from campaigns.models.crew import Crew


class Total(models.Model):
    """The denormalized sum of a crew's ledger entries of one kind."""

    crew = models.ForeignKey(Crew, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=12)
    amount = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["crew", "kind"], name="one_total_a_kind")]

    def __str__(self) -> str:
        return self.kind
