"""What a run did: enough to resume it, replay it and account for it."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from research.models.fields import MessageField, MessagesField


class Step(models.Model):
    """The stored result of work that must not be done twice."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="steps", db_index=False, verbose_name=_("query"))
    key = models.CharField(_("key"), max_length=300)
    # JSON as text: a JSON column would reorder keys on PostgreSQL, and a resumed run must see what the first saw.
    result = models.TextField()
    seconds = models.FloatField(default=0)
    created = models.DateTimeField(_("date"), default=timezone.now)

    class Meta:
        verbose_name = _("step")
        verbose_name_plural = _("steps")
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["query", "key"], name="step_stored_once")]

    def __str__(self) -> str:
        return self.key


class Event(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="events", db_index=False)
    sequence = models.PositiveIntegerField()
    type = models.CharField(max_length=40)
    data = MessagesField(default=dict)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["sequence"]
        constraints = [models.UniqueConstraint(fields=["query", "sequence"], name="event_stored_once")]

    def __str__(self) -> str:
        return f"{self.sequence} {self.type}"

    def as_json(self) -> dict[str, Any]:
        return event_json(self.query_id, self.sequence, self.type, self.data, self.created)


def event_json(
    query_id: UUID | str, sequence: int, type: str, data: dict[str, Any], created: datetime
) -> dict[str, Any]:
    """`created` is in UTC, whether or not it says so."""
    timestamp = created.isoformat(timespec="milliseconds").removesuffix("+00:00") + "Z"
    return {"type": type, "workflowId": str(query_id), "sequence": sequence, "timestamp": timestamp, **data}


class Call(models.Model):
    """One request to a model. Pruning empties `messages` and `reply`, and keeps the figures."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="calls", verbose_name=_("query"))
    role = models.CharField(max_length=20)
    model = models.CharField(_("model"), max_length=200)
    messages = models.JSONField(default=list, blank=True)
    reply = models.TextField(blank=True)
    error = MessageField(_("error"), blank=True)
    prompt_tokens = models.PositiveIntegerField(_("tokens in"), default=0)
    completion_tokens = models.PositiveIntegerField(_("tokens out"), default=0)
    cost_usd = models.FloatField(null=True, blank=True)
    seconds = models.FloatField(default=0)
    created = models.DateTimeField(_("date"), default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("call")
        verbose_name_plural = _("calls")
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.role} ({self.model})"
