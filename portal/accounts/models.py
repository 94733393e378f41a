from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Token(models.Model):
    """A key to the API. Only its digest is kept, so it can be shown once and never again."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    # Enough of its start for its owner to tell it from their others.
    prefix = models.CharField(max_length=12, editable=False)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")
        ordering = ["-created"]

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"


class Invitation(models.Model):
    """A link that makes one account. Only its digest is kept, and the row goes when it is used."""

    email = models.EmailField(_("e-mail address"), blank=True)
    administrator = models.BooleanField(_("administrator"), default=False)
    # Empty for the link that `serve` prints, which works only while there is no account.
    inviter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="invitations", verbose_name=_("invited by")
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires = models.DateTimeField(_("expires"))

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")
        ordering = ["-expires"]

    def __str__(self) -> str:
        return self.email or str(_("Anyone with the link"))


class TimeZone(models.Model):
    """Where a user's browser last was, for the calls that they make without it."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    name = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.name


@receiver(pre_save, sender=User)
def lower_email(instance: User, **kwargs: Any) -> None:
    """allauth looks addresses up in lower case, and `createsuperuser` would keep them as typed."""
    instance.email = instance.email.lower()
