from datetime import timedelta

from django.db import models
from django.utils import timezone

from campaigns.models.crew import Crew

RETENTION_PERIOD = timedelta(days=7)


class Submission(models.Model):
    """A processed form submission, with the response to replay for a duplicate request."""

    # The idempotency key.
    key = models.CharField(max_length=64, primary_key=True)
    # The crew in the form's URL, if any. The row is deleted with that crew's campaign.
    crew = models.ForeignKey(Crew, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    # A serialized `StoredResponse`.
    answer = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.key

    @classmethod
    def delete_expired(cls) -> None:
        cls.objects.filter(at__lt=timezone.now() - RETENTION_PERIOD).delete()

    @classmethod
    def redact_unscoped_responses(cls) -> None:
        """Redact responses with no `crew`, which may quote any campaign. Keep their keys."""
        for submission in cls.objects.filter(crew=None):
            response = dict(submission.answer)
            if "refusal" in response:
                response["refusal"] = "Send the file again to see why."
            elif response:
                # The admin site's redirect carries its search terms in the query string.
                response |= {"says": "", "to": response["to"].partition("?")[0]}
            if response != submission.answer:
                cls.objects.filter(pk=submission.pk).update(answer=response)
