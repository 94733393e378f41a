"""The translated names of depths, roles, steps, search providers and templates."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.utils.text import capfirst
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from research.flow.options import ReportTemplate
from research.library.templates import built_in

register = template.Library()

KIND_NAMES = {
    "pdf": _("PDF files"),
    "document": _("Documents"),
    "slides": _("Slides"),
    "sheet": _("Spreadsheets"),
    "mail": _("E-mails"),
    "page": _("Web pages"),
    "text": _("Plain text"),
    "picture": _("Pictures"),
}
DEPTH_NAMES = {"quick": _("Quick"), "standard": _("Standard"), "deep": _("Deep")}

ROLE_NAMES = {
    "planner": _("Planner"),
    "reader": pgettext_lazy("agent", "Reader"),
    "coder": _("Coder"),
    "reporter": _("Reporter"),
    "critic": _("Critic"),
    "podcaster": _("Podcaster"),
}
STEP_STATES = {
    "pending": _("To do"),
    "running": _("Researching"),
    "done": _("Done"),
    "failed": _("Failed"),
    "skipped": _("Skipped"),
}
SEARCH_NAMES = {
    "ddgs": _("DuckDuckGo and other public engines"),
    "searxng": "SearXNG",
    "tavily": "Tavily",
    "brave": "Brave",
    "wikipedia": _("Wikipedia"),
    "arxiv": "arXiv",
    "openalex": "OpenAlex",
    "exa": "Exa",
    "serper": "Serper",
    "pubmed": "PubMed",
    "semanticscholar": "Semantic Scholar",
}


@register.filter
def depth_name(depth: str) -> str:
    return str(DEPTH_NAMES.get(depth, ""))


@register.filter
def kind_name(options: dict[str, Any]) -> str:
    """A check and a grid have no depth."""
    if options.get("factcheck"):
        return str(_("Check of a report"))
    return str(_("Grid")) if options.get("columns") else depth_name(options.get("depth", ""))


@register.filter
def role_name(role: str) -> str:
    return str(ROLE_NAMES.get(role, role))


@register.filter
def step_state(status: str) -> str:
    return str(STEP_STATES.get(status, status))


@register.filter
def search_names(providers: Iterable[str]) -> str:
    return ", ".join(str(SEARCH_NAMES.get(name, name)) for name in providers)


@register.filter
def template_tone(outline: ReportTemplate) -> str:
    return gettext(outline.tone) if built_in(outline) else outline.tone


@register.filter
def template_sections(outline: ReportTemplate) -> list[str]:
    return [gettext(line) if built_in(outline) else line for line in outline.outline]


@register.filter
def template_name(outline: ReportTemplate) -> str:
    if not (original := built_in(outline)):
        return outline.name
    name = str(capfirst(gettext(original.name)))
    return name if outline == original else gettext("%(name)s (built-in)") % {"name": name}
