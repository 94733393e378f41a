from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Template(models.Model):
    """A user's own shape for reports. It is data, and is never run."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="templates", verbose_name=_("owner")
    )
    name = models.CharField(_("name"), max_length=80)
    # One section a line: a heading, then optionally a colon and what belongs under it.
    outline = models.TextField(_("outline"), max_length=4000, blank=True)
    tone = models.CharField(_("tone"), max_length=500, blank=True)
    words = models.PositiveIntegerField(_("length in words"), null=True, blank=True)
    # A grid's, one a line.
    columns = models.TextField(_("columns"), blank=True)
    for_everyone = models.BooleanField(_("offered to everyone"), default=False)

    class Meta:
        verbose_name = _("template")
        verbose_name_plural = _("templates")
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="template_named_once")]

    def __str__(self) -> str:
        return self.name
