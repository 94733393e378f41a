from django.conf import settings
from django.db import models
from django.utils import timezone

from research.models.fields import MessageField

NARROWED_BY = ("in_library", "retired", "name", "day", "size")


class Document(models.Model):
    """A user's or a collection's file. It is stored once, and lasts while a query or a library holds it."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="documents", db_index=False
    )
    collection = models.ForeignKey("Collection", models.CASCADE, null=True, related_name="documents", db_index=False)
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    # Also true of a file's earlier versions.
    in_library = models.BooleanField(default=False)
    # When the library stopped using it, because it was replaced or removed.
    retired = models.DateTimeField(null=True, blank=True)
    # The folder on the server that it was added from, which tells a newer version from a namesake.
    folder = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    # The date that it gives itself, or else when it was last changed, or else when it was added.
    day = models.DateField(default=timezone.localdate)
    # Why it could not be read, the last time that was tried.
    error = MessageField(blank=True)
    # Lists should defer this.
    data = models.BinaryField()

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "sha256", "name"], name="document_stored_once"),
            models.UniqueConstraint(fields=["collection", "sha256", "name"], name="document_shared_once"),
        ]
        # They hold all that a library is narrowed by, since SQLite reads through a row's bytes to its later columns.
        indexes = [
            models.Index(fields=["owner", *NARROWED_BY, "collection"], name="documents_of_user"),
            models.Index(fields=["collection", *NARROWED_BY, "owner"], name="documents_of_collection"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def digest(self) -> str:
        """As it stands in the key of a source that was read from this file."""
        return self.sha256[:16]


class Reading(models.Model):
    """A file's text, as one version of the parsers gave it."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="readings", db_index=False)
    version = models.CharField(max_length=16)
    # A `research.reading.types.Content` as JSON.
    content = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "version"], name="document_read_once")]

    def __str__(self) -> str:
        return self.version


class Vectors(models.Model):
    """For meaning search: a row of 16-bit floats for each of a file's passages."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="vectors")
    # A digest of the model's name and the passages.
    tag = models.CharField(max_length=32)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.tag
