from django.conf import settings
from django.db import models


class Visit(models.Model):
    """How far someone has seen a report's comments."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="visits", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="visits")
    # The id of the newest comment that the report's page has shown them.
    last_comment = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "user"], name="visit_stored_once")]

    def __str__(self) -> str:
        return f"{self.user} ({self.last_comment})"
