from django.conf import settings
from django.db import models
from django.utils import timezone

from research.models.fields import MessagesField


class Turn(models.Model):
    """One message in someone's own thread on a report, with its answer. It has a job until that is there."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="turns")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="turns")
    message = models.TextField()
    # The report's words that it asks about.
    about = models.TextField(blank=True)
    # While it is answered: the text so far, and the finished steps.
    draft = models.TextField(blank=True)
    steps = models.JSONField(default=dict)
    # A `research.report.report.Report` that has only a summary.
    answer = models.JSONField(null=True)
    outcome = models.CharField(max_length=10, blank=True)
    notices = MessagesField(default=list)
    # The version of the report that took the answer in.
    added = models.ForeignKey("Report", models.SET_NULL, null=True, related_name="+")

    calls = models.PositiveIntegerField(default=0)
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)
    # Null once any call's price is unknown.
    cost_usd = models.FloatField(null=True, default=0)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.message[:80]
