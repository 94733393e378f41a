from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from research.models.fields import MessageField


class Notification(models.Model):
    """It copies no title or comment, so it is worded when it is shown and goes with what it names."""

    class Kind(models.TextChoices):
        FINISHED = "finished", _("A run has finished")
        FAILED = "failed", _("A run has failed")
        REVIEW = "review", _("A plan waits for a review")
        INVITATION = "invitation", _("You are invited to a query")
        COMMENT = "comment", _("Someone has commented")
        CHANGE = "change", _("A watched report has changed")
        PAUSED = "paused", _("A watch was paused")

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="notifications", db_index=False)
    query = models.ForeignKey("Query", models.CASCADE, related_name="notifications")
    comment = models.ForeignKey("Comment", models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    # Tells two of one kind on one query apart.
    key = models.CharField(max_length=64, blank=True)
    detail = MessageField(blank=True)
    # False where the user wants this kind only by mail or webhook.
    listed = models.BooleanField(default=True)
    read = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["user", "query", "kind", "key"], name="told_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.query_id}"


class Recipient(models.Model):
    """How someone is told. Without a row, they are told everything, in English."""

    class Channel(models.TextChoices):
        INBOX = "inbox", _("Inbox")
        MAIL = "mail", _("E-mail")
        WEBHOOK = "webhook", _("Webhook")

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    # The language in which, and the address at which, their browser last showed the portal.
    language = models.CharField(max_length=20, default="en")
    site = models.CharField(max_length=300, blank=True)
    # What is switched off, each as "channel:kind".
    off = models.JSONField(default=list, blank=True)
    # Both are encrypted, since an address can be a secret too.
    webhook = models.TextField(blank=True)
    secret = models.TextField(blank=True)
    # Why the last attempt failed.
    webhook_error = MessageField(blank=True)

    def __str__(self) -> str:
        return str(self.user)

    @classmethod
    def of(cls, user_id: int) -> "Recipient":
        return cls.objects.filter(user_id=user_id).first() or cls(user_id=user_id)

    def wants(self, channel: str, kind: str) -> bool:
        return f"{channel}:{kind}" not in self.off

    def channels(self) -> list["Recipient.Channel"]:
        """Those that are set up."""
        usable = {"inbox": True, "mail": settings.MAIL_CONFIGURED and self.user.email, "webhook": self.webhook}
        return [channel for channel in self.Channel if usable[channel]]
