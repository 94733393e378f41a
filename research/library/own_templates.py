"""Making and changing a user's own report templates."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from research.library.templates import MOST_SECTIONS, plain_name
from research.models import Template
from research.reading.text import clean, one_line
from research.refusals import Refused, blaming
from research.report.columns import checked_columns, columns_in
from research.usage import quotas

FEWEST_WORDS, MOST_WORDS = 100, 10_000


@transaction.atomic
def save_template(
    user: User,
    name: str,
    outline: str = "",
    tone: str = "",
    words: int | None = None,
    columns: str = "",
    *,
    row: Template | None = None,
) -> Template:
    """A new one, or with `row` one of `user.templates` changed. The outline has one section a line."""
    quotas.lock_user(user.pk)
    lines = list(filter(None, map(one_line, clean(outline).splitlines())))
    row = row or Template(owner=user)
    row.name, row.outline, row.tone, row.words = one_line(name), "\n".join(lines), one_line(tone), words
    if not plain_name(row.name):
        raise Refused(_("A template needs a name."), "name")
    if any(plain_name(other.name) == plain_name(row.name) for other in user.templates.all() if other != row):
        raise Refused(_("You already have a template named “%(name)s”.") % {"name": row.name}, "name")
    if len(lines) > MOST_SECTIONS:
        message = _("The outline has %(count)d sections, and the limit is %(limit)d.")
        raise Refused(message % {"count": len(lines), "limit": MOST_SECTIONS}, "outline")
    if words is not None and not FEWEST_WORDS <= words <= MOST_WORDS:
        message = _("The length must be from %(least)d to %(most)d words.")
        raise Refused(message % {"least": FEWEST_WORDS, "most": MOST_WORDS}, "words")
    with blaming("columns"):
        row.columns = "\n".join(map(str, checked_columns(columns_in(columns))))
    if not (lines or row.tone or words or row.columns):
        raise Refused(_("A template needs an outline, a tone or a length, or else columns."), "outline")
    refuse_long_text(row)
    # An administrator offered the text that they had read, and it goes into other people's prompts.
    row.for_everyone = row.for_everyone and user.has_perm("research.change_template")
    row.save()
    return row


def refuse_long_text(row: Template) -> None:
    for name in ("name", "outline", "tone"):
        try:
            Template._meta.get_field(name).formfield().clean(getattr(row, name))  # type: ignore[union-attr]
        except ValidationError as error:
            raise Refused(error.messages[0], name) from error
