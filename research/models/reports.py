"""What a run leaves for its reader."""

from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from research.models.fields import MessageField, MessagesField
from research.report.searchable import searchable


class Report(models.Model):
    """One version of a query's report. Editing adds a version and changes none."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="versions", db_index=False, verbose_name=_("query"))
    version = models.PositiveIntegerField(_("version"), default=1)
    title = models.TextField(_("title"))
    # A `research.report.report.Report`. The Markdown and the sanitized HTML are rendered from it once.
    data = models.JSONField()
    markdown = models.TextField()
    html = models.TextField()
    # What this version changed.
    note = MessageField(_("what changed"), blank=True)
    created = models.DateTimeField(_("date"), default=timezone.now)

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["query", "version"], name="version_stored_once")]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        SearchText(report=self, text=searchable(self.data)).save()


class SearchText(models.Model):
    """A version's words, folded for history's search. Apart, so that a search need not read through whole reports."""

    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="searchable")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text[:80]


class Source(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="sources", db_index=False)
    key = models.CharField(max_length=64)
    kind = models.CharField(max_length=20, default="page")
    url = models.TextField(blank=True)
    title = models.TextField()
    status = models.CharField(max_length=10)
    reason = MessageField(blank=True)
    seen = models.FloatField(null=True, blank=True)
    score = models.FloatField(null=True, blank=True)
    score_reasons = MessagesField(default=list, blank=True)
    published = models.DateField(null=True, blank=True)
    retrieved = models.DateField(null=True, blank=True)
    # A `research.reading.types.Content`, kept for sources that the report cites, and a while for other pages.
    content = models.JSONField(null=True, blank=True)
    # Set where no version of the report cites it, and its text is kept for the owner's follow-ups alone.
    kept_until = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["query", "key"], name="source_stored_once")]

    def __str__(self) -> str:
        return self.title


class Image(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="images", db_index=False)
    name = models.CharField(max_length=64)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "name"], name="image_stored_once")]

    def __str__(self) -> str:
        return self.name


class Podcast(models.Model):
    query = models.OneToOneField("Query", models.CASCADE, related_name="podcast", verbose_name=_("query"))
    title = models.TextField(_("title"))
    # The version of the report that it was made from.
    version = models.PositiveIntegerField(default=1)
    # Each has `speaker` and `content`.
    lines = models.JSONField(default=list)
    # An MP3. It lives here, so that every machine can serve it.
    audio = models.BinaryField(null=True)
    # When each line starts in the audio, in seconds; empty until there is audio.
    starts = models.JSONField(default=list, blank=True)
    created = models.DateTimeField(_("date"), default=timezone.now)

    class Meta:
        verbose_name = _("podcast")
        verbose_name_plural = _("podcasts")

    def __str__(self) -> str:
        return self.title
