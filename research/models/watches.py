from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_q.models import Schedule

from research.models.fields import MessageField
from research.models.queries import Query, Status


class Watch(models.Model):
    """Runs a query again to find what has changed. Its `reruns` are queries too."""

    class Every(models.TextChoices):
        DAY = "day", _("Every day")
        WEEK = "week", _("Every week")
        MONTH = "month", _("Every month")

    query = models.OneToOneField(Query, models.CASCADE, related_name="watch")
    # Empty once it is stopped, and for one that only runs when it is asked to.
    every = models.CharField(max_length=10, choices=Every, blank=True)
    # On the clock of `zone`. The weekday and the day of the month are those of `day`.
    day = models.DateField(default=timezone.localdate)
    at = models.TimeField()
    zone = models.CharField(max_length=64)
    # It holds the next time. A watch that is paused or stopped has none.
    schedule = models.OneToOneField(Schedule, models.SET_NULL, null=True, blank=True, related_name="+")
    monthly_cost_usd = models.FloatField()
    # In a row, and why the last one failed.
    failures = models.PositiveSmallIntegerField(default=0)
    problem = MessageField(blank=True)
    # A `research.agents.watcher.memory.Memory`. Lists should defer this.
    memory = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.query_id} ({self.every})"

    @property
    def paused(self) -> bool:
        return bool(self.every) and self.schedule_id is None

    def under_way(self) -> Query | None:
        return self.reruns.filter(status__in=(Status.QUEUED, Status.RUNNING, Status.WAITING)).first()

    def with_changes(self) -> models.QuerySet[Query]:
        """The reruns that found some, newest first."""
        return self.reruns.filter(unchanged=False, report__isnull=False)

    def unschedule(self) -> None:
        Schedule.objects.filter(pk=self.schedule_id).delete()
        self.schedule = None


@receiver(post_delete, sender=Watch)
def remove_schedule(instance: Watch, **rest: object) -> None:
    instance.unschedule()
