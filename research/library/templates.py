"""Report templates: those that come with the product, a user's own, and those offered to everyone."""

from collections import Counter

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from research.flow.options import Options, ReportTemplate
from research.messages import in_language, msg
from research.models import Template
from research.reading.text import one_line
from research.refusals import Refused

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
    """Each under a name of its own. Where names clash the user's own keeps it, and the others say whose they are."""
    rows = Template.objects.filter(Q(owner=user) | Q(for_everyone=True)).select_related("owner").order_by("name", "pk")
    own = [as_template(row) for row in rows if row.owner_id == user.pk]
    offered = [(as_template(row), row.owner.get_username()) for row in rows if row.owner_id != user.pk]
    taken = {plain_name(template.name) for template in own}
    uses = Counter(plain_name(template.name) for template, _owner in offered)

    def named(template: ReportTemplate, whose: str, rivals: int) -> ReportTemplate:
        name = f"{template.name} ({whose})" if rivals else template.name
        while plain_name(name) in taken:
            name = f"{name} ({whose})"
        taken.add(plain_name(name))
        return template.model_copy(update={"name": name})

    others = [named(template, owner, uses[plain_name(template.name)] - 1) for template, owner in offered]
    return [*(named(template, "built-in", uses[template.name]) for template in BUILT_IN), *others, *own]


def find_template(user: User, name: str) -> ReportTemplate:
    offered = {plain_name(template.name): template for template in templates_for(user)}
    if plain_name(name) in offered:
        return offered[plain_name(name)]
    if alike := [template.name for key, template in offered.items() if key.startswith(f"{plain_name(name)} (")]:
        message = _("“%(name)s” could mean more than one template. Choose one of: %(names)s.")
    else:
        message = _("There is no template named “%(name)s”. Choose one of: %(names)s.")
    names = ", ".join(alike or (template.name for template in offered.values()))
    raise Refused(message % {"name": one_line(name)[:80], "names": names}, "template")


def built_in(template: ReportTemplate) -> ReportTemplate | None:
    """The one that this is, even if a clash has lengthened its name."""
    name = template.name.removesuffix(" (built-in)")
    return next((one for one in BUILT_IN if one == template.model_copy(update={"name": name})), None)


def in_report_language(options: Options, language: str) -> Options:
    """So that a built-in outline needs no model to be in Chinese."""
    if not (options.template and built_in(options.template)):
        return options
    outline = tuple(in_language(msg(line), language) for line in options.template.outline)
    return options.model_copy(update={"template": options.template.model_copy(update={"outline": outline})})


def as_template(row: Template) -> ReportTemplate:
    lines = filter(None, (one_line(line).lstrip("#-*• ").replace("：", ": ") for line in row.outline.splitlines()))
    tone, columns = one_line(row.tone), tuple(row.columns.splitlines())
    return ReportTemplate(name=row.name, outline=tuple(lines), tone=tone, words=row.words, columns=columns)


def plain_name(name: str) -> str:
    """On a command line, "literature review" is typed as literature-review."""
    return one_line(name.replace("-", " ").replace("_", " ")).casefold()
