from datetime import timedelta

from django.utils import timezone

from campaigns.models.submissions import Submission


def test_submissions_expire_after_a_week(game):
    for key, days in (("old", 8), ("new", 6)):
        Submission.objects.create(key=key, at=timezone.now() - timedelta(days=days))
    Submission.delete_expired()
    assert [submission.key for submission in Submission.objects.all()] == ["new"]
