"""Report templates: those that come with the product, a user's own, and those offered to everyone."""

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from research.flow.options import ReportTemplate
from research.models import Template
from research.reading.text import one_line
from research.runs.refusals import Refused

MOST_SECTIONS = 12

BUILT_IN = (
    ReportTemplate(
        name=gettext_noop("briefing"),
        outline=(
            gettext_noop("Background: what a newcomer must know"),
            gettext_noop("Where things stand: the latest facts and figures"),
            gettext_noop("Risks and open questions"),
            gettext_noop("Recommendation: what to do, and why"),
        ),
        tone=gettext_noop("brisk and plain, for a manager who has five minutes"),
        words=700,
    ),
    ReportTemplate(
        name=gettext_noop("literature review"),
        outline=(
            gettext_noop("Scope and key terms"),
            gettext_noop("Main findings: by theme, naming the studies"),
            gettext_noop("Methods and their limits: designs, samples and data"),
            gettext_noop("Disagreements"),
            gettext_noop("Open questions"),
        ),
        tone=gettext_noop("scholarly and careful, stating how strong each piece of evidence is"),
        words=2000,
    ),
    ReportTemplate(
        name=gettext_noop("comparison"),
        outline=(
            gettext_noop("Where they differ: the differences that matter most"),
            gettext_noop("Strengths and weaknesses: of each in turn"),
            gettext_noop("Which to choose: for which need, and why"),
        ),
        tone=gettext_noop("even-handed and concrete"),
        words=1200,
    ),
    ReportTemplate(
        name=gettext_noop("news digest"),
        outline=(
            gettext_noop("Main developments: newest first, each with its date"),
            gettext_noop("Reactions and context"),
            gettext_noop("What comes next"),
        ),
        tone=gettext_noop("neutral, like a news agency"),
        words=600,
    ),
)


def templates_for(user: User) -> list[ReportTemplate]:
    """Where two share a name, the user's own beats one offered to everyone, which beats the built-in one."""
    rows = sorted(
        Template.objects.filter(Q(owner=user) | Q(for_everyone=True)), key=lambda row: row.owner_id == user.pk
    )
    return list({plain_name(template.name): template for template in (*BUILT_IN, *map(as_template, rows))}.values())


def find_template(user: User, name: str) -> ReportTemplate:
    offered = {plain_name(template.name): template for template in templates_for(user)}
    if plain_name(name) not in offered:
        names = ", ".join(template.name for template in offered.values())
        message = _("There is no template named “%(name)s”. Choose one of: %(names)s.")
        raise Refused(message % {"name": one_line(name)[:80], "names": names}, "template")
    return offered[plain_name(name)]


def as_template(row: Template) -> ReportTemplate:
    lines = filter(None, (one_line(line).lstrip("#-*• ").replace("：", ": ") for line in row.outline.splitlines()))
    return ReportTemplate(name=row.name, outline=tuple(lines)[:MOST_SECTIONS], tone=one_line(row.tone), words=row.words)


def plain_name(name: str) -> str:
    """On a command line, "literature review" is typed as literature-review."""
    return one_line(name.replace("-", " ").replace("_", " ")).casefold()
