import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from research.models.documents import Document
from research.models.fields import MessageField, MessagesField


class Status(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    WAITING = "waiting", _("Waiting for you")
    DONE = "done", _("Done")
    PARTIAL = "partial", _("Partial")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


class Query(models.Model):
    """A question, and the state of the run that answers it."""

    class Follows(models.TextChoices):
        REPORT = "report"
        # The earlier question was asked of files alone, and must stay out of searches.
        FILES = "files"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="queries", verbose_name=_("owner"))
    question = models.TextField(_("question"))
    # The owner's own name for it in their history.
    title = models.CharField(max_length=200, blank=True)
    options = models.JSONField(default=dict)
    language = models.CharField(max_length=20, default="en")
    parent = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="follow_ups")
    documents = models.ManyToManyField(Document, blank=True, related_name="queries")
    # A follow-up's context outlives its parent. A colleague's question about their own files is not copied.
    follows = models.CharField(max_length=10, choices=Follows, blank=True)
    earlier_question = models.TextField(blank=True)
    repeats = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="reruns")
    watched_by = models.ForeignKey("Watch", models.SET_NULL, null=True, blank=True, related_name="reruns")
    # A watch's rerun that found no change. The history leaves it out.
    unchanged = models.BooleanField(default=False)
    # A `research.library.scopes.Scope`, if it was asked of libraries. A rerun takes what they hold then.
    scope = models.JSONField(default=dict, blank=True)
    # They held more files than a run takes, so the index chooses its documents among them.
    uses_index = models.BooleanField(default=False)
    # Of the parsers that its run began with.
    parser_version = models.CharField(max_length=16, blank=True, editable=False)
    # How its files differ from those of the query that it follows or repeats.
    changes = MessagesField(default=list, blank=True)

    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.QUEUED)
    error = MessageField(blank=True)
    notices = MessagesField(default=list, blank=True)
    # The version that pages, exports and the permalink show.
    report = models.OneToOneField("Report", models.SET_NULL, null=True, blank=True, related_name="+")
    # The number of the last event. It is raised in the transaction that adds one, so readers meet no gaps.
    sequence = models.PositiveIntegerField(default=0)

    # Totals outlive the call log, which is pruned.
    call_count = models.PositiveIntegerField(default=0)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    # Null once any call's price is unknown.
    cost_usd = models.FloatField(null=True, blank=True, default=0)
    # Time spent running, without time in the queue or in review.
    seconds = models.FloatField(default=0)

    cache_key = models.CharField(max_length=64, blank=True)
    share_token = models.CharField(max_length=64, null=True, blank=True, unique=True)

    created = models.DateTimeField(_("date"), default=timezone.now)
    # The asker's own date. It stays the run's "today", however much later the run is resumed.
    day = models.DateField(default=timezone.localdate, editable=False)
    finished = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("query")
        verbose_name_plural = _("queries")
        ordering = ["-created"]
        indexes = [
            models.Index(fields=["owner", "-created"]),
            models.Index(fields=["owner", "cache_key"]),
            models.Index(fields=["status", "created"]),
        ]

    def __str__(self) -> str:
        return self.title or self.question[:200]

    @property
    def ended(self) -> bool:
        return self.status not in (Status.QUEUED, Status.RUNNING, Status.WAITING)


class RequestKey(models.Model):
    """An Idempotency-Key, with the query that answered it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=200)
    # A digest of what was asked.
    request = models.CharField(max_length=64, blank=True)
    query = models.ForeignKey(Query, models.CASCADE, related_name="+")
    cached = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key"], name="request_answered_once")]

    def __str__(self) -> str:
        return self.key


class Plan(models.Model):
    query = models.OneToOneField(Query, models.CASCADE, related_name="plan", verbose_name=_("query"))
    # Each has `id`, `title`, `queries` and `status` (pending, running, done or failed).
    steps = models.JSONField(default=list)
    # While the run waits for its user: the `key` of the step that their answer becomes, `question` and `choices`.
    review = models.JSONField(null=True, blank=True)

    class Meta:
        verbose_name = _("plan")
        verbose_name_plural = _("plans")

    def __str__(self) -> str:
        return str(self.query)
