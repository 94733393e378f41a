from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Member(models.Model):
    """Someone whom the owner invited to a query."""

    class Role(models.TextChoices):
        READER = "reader", _("Reader")
        EDITOR = "editor", _("Editor")

    query = models.ForeignKey("Query", models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.READER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "user"], name="member_invited_once")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Comment(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="comments")
    # The section's id in the report's HTML, such as "summary" or "section-0".
    section = models.CharField(max_length=40)
    text = models.TextField(max_length=4000)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text[:80]


class Loan(models.Model):
    """Someone else's source that a run was given.

    It is open only to `lender`'s owner and editors, or to `collection`'s members. With neither left, to nobody.
    """

    query = models.ForeignKey("Query", models.CASCADE, related_name="loans", db_index=False)
    source = models.CharField(max_length=64)
    lender = models.ForeignKey("Query", models.SET_NULL, null=True, related_name="+")
    collection = models.ForeignKey("Collection", models.SET_NULL, null=True, related_name="+")
    # False once the follow-up has a report that does not rest on it.
    cited = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "source"], name="source_lent_once")]

    def __str__(self) -> str:
        return self.source
