from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Collection(models.Model):
    """A library that several people share. Its files are its own, and outlast the account that added them."""

    name = models.CharField(_("name"), max_length=80)
    storage_mb = models.PositiveIntegerField(_("storage (MB)"), null=True, blank=True)
    created = models.DateTimeField(_("date"), default=timezone.now)

    class Meta:
        verbose_name = _("collection")
        verbose_name_plural = _("collections")
        ordering = ["name"]
        constraints = [models.UniqueConstraint(Lower("name"), name="collection_named_once")]

    def __str__(self) -> str:
        return self.name


class Seat(models.Model):
    """Someone's place in a collection."""

    class Role(models.TextChoices):
        READER = "reader", _("Reader")
        MANAGER = "manager", _("Manager")

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="seats", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="seats", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.READER)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["collection", "user"], name="seat_taken_once")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Leave(models.Model):
    """A request to publish one version of a report that draws on a collection, and its managers' answer."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="leaves")
    report = models.ForeignKey("Report", models.CASCADE, related_name="leaves", db_index=False)
    # Null until a manager has answered.
    granted = models.BooleanField(null=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["report", "collection"], name="leave_asked_once")]

    def __str__(self) -> str:
        return f"{self.collection}: {self.granted}"
