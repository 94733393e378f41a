"""The index of the files that libraries have in use. All of it can be made again from the files."""

from django.db import models

from research.models.documents import Document
from research.models.fields import MessageField


class Entry(models.Model):
    """That a file has been indexed, or has been tried."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="entry")
    # Of the parsers and of the code that makes terms.
    version = models.CharField(max_length=16)
    language = models.CharField(max_length=20, default="en")
    characters = models.PositiveIntegerField(default=0)
    # Why some or all of its text is not in the index.
    problem = MessageField(blank=True)
    # The embedding model that has seen it, as a digest, and the tag of the vectors that it gave, if it gave any.
    model = models.CharField(max_length=32, blank=True)
    tag = models.CharField(max_length=32, blank=True)

    def __str__(self) -> str:
        return self.version


class Part(models.Model):
    """A few passages in a row. The database keeps its own full-text index of `terms` (see the migration).

    SQLite does so with triggers, which a migration that alters this table has to make again.
    """

    document = models.ForeignKey(Document, models.CASCADE, related_name="parts")
    page = models.PositiveIntegerField(null=True)
    terms = models.TextField()
    text = models.TextField()

    def __str__(self) -> str:
        return self.text[:80]
