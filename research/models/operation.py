"""What keeps the portal running: the queue, workers, quotas and saved settings."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from research.models.fields import MessageField, MessagesField
from research.models.queries import Query

# No one can sign up under this name, since usernames have no spaces.
COMMAND_LINE_OWNER = "command line"


class Job(models.Model):
    """Work that is waiting for a worker or held by one. The row goes when the work is done."""

    RESEARCH = "research"
    PODCAST = "podcast"
    AUDIO = "audio"
    REVISION = "revision"
    CHECK = "check"
    INDEX = "index"
    ERASURE = "erasure"
    REST = "rest"
    CHAT = "chat"
    DELIVERY = "delivery"
    WATCH = "watch"
    HOUSEKEEPING = "housekeeping"

    # A chore has none (see `research.chores`). It is typed for all other code, which meets only a query's jobs.
    query: "models.ForeignKey[Query, Query]" = models.ForeignKey(  # type: ignore[misc]
        "Query", models.CASCADE, null=True, related_name="jobs", db_index=False
    )
    # The message that it answers. A query can have several such jobs at once.
    turn = models.OneToOneField("Turn", models.CASCADE, null=True, blank=True, related_name="job")
    # What a chore is about, and when it is next wanted. `due` is emptied when a worker takes it.
    subject = models.CharField(max_length=100, blank=True)
    due = models.DateTimeField(null=True, blank=True)
    # The research itself, or later work on its report, such as a podcast.
    kind = models.CharField(max_length=20, default=RESEARCH)
    arguments = MessagesField(default=dict, blank=True)
    # Raised by every claim and checked by every write, so a worker that was only paused cannot write again.
    epoch = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    # How often its worker has vanished since it last stored a step.
    crashes = models.PositiveSmallIntegerField(default=0)
    # A command runs this itself, with its own settings and files: workers leave it alone.
    inline = models.BooleanField(default=False)
    # Later work reports here, since the query's events ended with its run. A failed job stays until it is asked again.
    progress = MessageField(blank=True)
    error = MessageField(blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["query", "kind"], condition=models.Q(turn=None), name="job_queued_once"),
            models.UniqueConstraint(
                fields=["kind", "subject"], condition=models.Q(query=None), name="chore_queued_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.query_id or self.subject}"


class Worker(models.Model):
    """A `worker` command, and when it was last alive."""

    name = models.CharField(max_length=200, primary_key=True)
    capacity = models.PositiveIntegerField()
    started = models.DateTimeField(default=timezone.now)
    seen = models.DateTimeField()

    class Meta:
        verbose_name = _("worker")
        verbose_name_plural = _("workers")

    def __str__(self) -> str:
        return self.name


class Quota(models.Model):
    """One user's limits. An empty one follows the portal's default."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="quota")
    concurrency = models.PositiveIntegerField(_("runs at once"), null=True, blank=True)
    daily_runs = models.PositiveIntegerField(_("runs a day"), null=True, blank=True)
    monthly_cost_usd = models.FloatField(_("cost a month (USD)"), null=True, blank=True)
    storage_mb = models.PositiveIntegerField(_("storage (MB)"), null=True, blank=True)

    class Meta:
        verbose_name = _("quota")
        verbose_name_plural = _("quotas")

    def __str__(self) -> str:
        return str(self.user)


class Usage(models.Model):
    """What a user spent on one day. Deleting a query gives nothing back, and deleting the account only the name."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="usage",
        db_index=False,
        verbose_name=_("user"),
    )
    day = models.DateField(_("day (UTC)"))
    runs = models.PositiveIntegerField(_("runs"), default=0)
    calls = models.PositiveIntegerField(_("calls"), default=0)
    unpriced_calls = models.PositiveIntegerField(default=0)
    unpriced_tokens = models.PositiveBigIntegerField(default=0)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    cost_usd = models.FloatField(default=0)

    class Meta:
        verbose_name = _("usage")
        verbose_name_plural = _("usage")
        constraints = [models.UniqueConstraint(fields=["user", "day"], name="usage_counted_once")]

    def __str__(self) -> str:
        return f"{self.user} {self.day}"


class Setting(models.Model):
    """A setting that an administrator saved, under the name that it has in the environment."""

    name = models.CharField(max_length=100, primary_key=True)
    value = models.TextField()
    encrypted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Pace(models.Model):
    """When an outside service may next be asked, by any machine."""

    service = models.CharField(max_length=200, primary_key=True)
    next_turn = models.DateTimeField()

    def __str__(self) -> str:
        return self.service
