"""Everyone's queries, and what an administrator can do to them."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from research.admin.base import ReadOnly, badge
from research.errors import ResearchError
from research.flow.options import DEPTHS
from research.models import Plan, Podcast, Query
from research.runs import control
from research.runs.follow_ups import submit_again
from research.templatetags.formats import dollars
from research.templatetags.names import depth_name
from research.templatetags.wording import worded

# Of steps and of calls, on a query's page. Their own lists have the rest.
ROWS_SHOWN = 20


class DepthFilter(admin.SimpleListFilter):
    title = _("depth")
    parameter_name = "depth"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, depth_name(name)) for name in DEPTHS]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Query]) -> QuerySet[Query]:
        return queryset.filter(options__depth=self.value()) if self.value() else queryset


class QueryAdmin(ReadOnly):
    list_display = ["asked", "owner", "state", "depth", "calls", "cost", "created"]
    list_select_related = ["owner"]
    list_filter = ["status", DepthFilter, "created", "owner"]
    search_fields = ["question", "title", "owner__username", "^id"]
    actions = ["replay", "run_afresh", "cancel", "retry", "drop_from_cache"]
    fields = ["question"]

    @admin.display(description=_("question"))
    def asked(self, query: Query) -> str:
        return Truncator(query).chars(110)

    @admin.display(description=_("status"), ordering="status")
    def state(self, query: Query) -> str:
        return badge(query.status, query.get_status_display())

    @admin.display(description=_("depth"))
    def depth(self, query: Query) -> str:
        return depth_name(query.options.get("depth"))

    @admin.display(description=_("calls"), ordering="call_count")
    def calls(self, query: Query) -> int:
        return query.call_count

    @admin.display(description=_("cost"), ordering="cost_usd")
    def cost(self, query: Query) -> str:
        return dollars(query.cost_usd)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        query = context["original"]
        calls = query.calls.defer("messages", "reply")[:ROWS_SHOWN]
        context.update(
            title=self.asked(query),
            subtitle=None,
            cost=self.cost(query),
            plan=Plan.objects.filter(query=query).first(),
            podcast=Podcast.objects.filter(query=query).defer("audio").first(),
            files=query.documents.values_list("name", flat=True),
            steps=query.steps.defer("result")[:ROWS_SHOWN],
            step_count=query.steps.count(),
            calls=[(call, dollars(call.cost_usd)) for call in calls],
            call_count=query.calls.count(),
            may_operate=self.has_operate_permission(request),
        )
        return super().render_change_form(request, context, *args, **kwargs)

    def has_operate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("research.change_query")

    @admin.action(description=_("Replay (from stored events, at no cost)"), permissions=["view"])
    def replay(self, request: HttpRequest, queryset: QuerySet[Query]) -> HttpResponse | None:
        chosen = list(queryset[:2])
        if len(chosen) == 1 and chosen[0].ended:
            return redirect("admin_replay", chosen[0].pk)
        messages.error(request, _("Choose one run that has ended."))
        return None

    @admin.action(description=_("Run afresh (as its owner, at their cost)"), permissions=["operate"])
    def run_afresh(self, request: HttpRequest, queryset: QuerySet[Query]) -> None:
        apply_to_each(request, queryset, submit_again, _("New runs queued: %(count)d."))

    @admin.action(description=_("Cancel"), permissions=["operate"])
    def cancel(self, request: HttpRequest, queryset: QuerySet[Query]) -> None:
        apply_to_each(request, queryset, control.cancel, _("Runs cancelled: %(count)d."))

    @admin.action(description=_("Retry from the last finished step"), permissions=["operate"])
    def retry(self, request: HttpRequest, queryset: QuerySet[Query]) -> None:
        apply_to_each(request, queryset, control.retry, _("Runs queued again: %(count)d."))

    @admin.action(description=_("Drop from the cache"), permissions=["operate"])
    def drop_from_cache(self, request: HttpRequest, queryset: QuerySet[Query]) -> None:
        count = queryset.exclude(cache_key="").update(cache_key="")
        messages.success(request, _("Dropped from the cache: %(count)d. The reports are kept.") % {"count": count})

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("research.delete_query")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would load and list every step and event.
        return [self.asked(query) for query in objs], {_("queries, with their reports and files"): len(objs)}, set(), []

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        """The admin's log would keep the questions."""

    def delete_model(self, request: HttpRequest, obj: Query) -> None:
        control.delete(obj)


def apply_to_each(request: HttpRequest, queries: QuerySet[Query], act: Callable[[Query], object], done: Any) -> None:
    """One refusal does not stop the rest. Each reason is given once."""
    count, refused = 0, dict[str, int]()
    for query in queries:
        try:
            act(query)
            count += 1
        except ResearchError as error:
            refused[worded(error)] = refused.get(worded(error), 0) + 1
    if count:
        messages.success(request, done % {"count": count})
    for reason, times in refused.items():
        messages.warning(request, _("Left as they were: %(count)d. %(reason)s") % {"count": times, "reason": reason})
