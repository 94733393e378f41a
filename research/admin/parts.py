"""The parts of a query: its plan, steps, reports, podcast and calls."""

import json
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from research.admin.base import ReadOnly, preformatted
from research.models import Call, Plan, Podcast, Report, Step
from research.templatetags.formats import dollars, tenths
from research.templatetags.names import role_name
from research.templatetags.wording import worded

# A step can hold a whole book.
CHARACTERS_SHOWN = 100_000


class Part(ReadOnly):
    list_select_related = ["query"]
    ordering = ["-id"]
    # Columns that only a row's own page needs.
    heavy: list[str] = []

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer(*self.heavy)

    @admin.display(description=_("query"))
    def asked(self, part: Plan | Step | Report | Podcast | Call) -> str:
        return Truncator(part.query).chars(80)

    @admin.display(description=_("time"))
    def took(self, part: Step | Call) -> str:
        return tenths(part.seconds)


class PlanAdmin(Part):
    list_display = ["asked"]
    search_fields = ["query__question"]
    fields = ["query", "planned"]

    @admin.display(description=_("steps"))
    def planned(self, plan: Plan) -> str:
        return preformatted(as_text(plan.steps))


class StepAdmin(Part):
    heavy = ["result"]
    list_display = ["key", "asked", "took", "created"]
    search_fields = ["key"]
    fields = ["query", "key", "took", "created", "stored"]

    @admin.display(description=_("result"))
    def stored(self, step: Step) -> str:
        start = Step.objects.values_list(Left("result", CHARACTERS_SHOWN + 1), flat=True).get(pk=step.pk)
        if len(start) <= CHARACTERS_SHOWN:
            return preformatted(as_text(json.loads(start)))
        note = _("Only the first %(count)s characters are shown.") % {"count": f"{CHARACTERS_SHOWN:,}"}
        return preformatted(f"{note}\n\n{start[:-1]}…")


class ReportAdmin(Part):
    heavy = ["data", "markdown", "html"]
    list_display = ["title", "asked", "version", "created"]
    search_fields = ["title"]
    fields = ["query", "version", "note", "created", "text"]

    @admin.display(description=_("report"))
    def text(self, report: Report) -> str:
        return preformatted(report.markdown)


class PodcastAdmin(Part):
    heavy = ["lines", "audio"]
    list_display = ["title", "asked", "created"]
    search_fields = ["title"]
    fields = ["query", "created", "script"]

    @admin.display(description=_("script"))
    def script(self, podcast: Podcast) -> str:
        return preformatted("\n\n".join(f"{line['speaker']}: {line['content']}" for line in podcast.lines))


class CallAdmin(Part):
    heavy = ["messages", "reply"]
    list_display = ["agent", "model", "asked", "prompt_tokens", "completion_tokens", "cost", "took", "created"]
    list_filter = ["created"]
    search_fields = ["role", "model"]
    fields = ["query", "agent", "model", "prompt_tokens", "completion_tokens", "cost", "took", "fault", "exchange"]

    @admin.display(description=_("role"), ordering="role")
    def agent(self, call: Call) -> str:
        return role_name(call.role)

    @admin.display(description=_("cost"))
    def cost(self, call: Call) -> str:
        return dollars(call.cost_usd)

    @admin.display(description=_("error"))
    def fault(self, call: Call) -> str:
        return str(worded(call.error))

    @admin.display(description=_("prompt and reply"))
    def exchange(self, call: Call) -> object:
        if not call.messages:
            return _("Pruned. Only the figures are kept.")
        turns = [*((message["role"], message["content"]) for message in call.messages), (_("reply"), call.reply)]
        return format_html_join("", "<h3>{}</h3>{}", ((who, preformatted(text)) for who, text in turns))


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
