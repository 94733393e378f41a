"""The translated names of depths, roles and templates."""

from django import template
from django.utils.text import capfirst
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from research.flow.options import ReportTemplate
from research.runs.templates import BUILT_IN
from research.web.forms import DEPTH_NAMES

register = template.Library()

ROLE_NAMES = {
    "planner": _("Planner"),
    "reader": pgettext_lazy("agent", "Reader"),
    "coder": _("Coder"),
    "reporter": _("Reporter"),
    "critic": _("Critic"),
    "podcaster": _("Podcaster"),
}


@register.filter
def depth_name(depth: str) -> str:
    return str(DEPTH_NAMES.get(depth, ""))


@register.filter
def role_name(role: str) -> str:
    return str(ROLE_NAMES.get(role, role))


@register.filter
def template_name(outline: ReportTemplate) -> str:
    return str(capfirst(gettext(outline.name))) if outline in BUILT_IN else outline.name
