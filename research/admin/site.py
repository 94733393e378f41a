"""The admin is a site of its own, so it shows what is registered here and nothing of other apps'."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib.admin import AdminSite
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path, reverse
from django.utils.translation import gettext_lazy as _

from portal.accounts.models import Invitation
from research import models
from research.admin import (
    collections,
    connections,
    invitations,
    nearby,
    overview,
    parts,
    people,
    queries,
    templates,
    tool_servers,
    usage,
)


class Site(AdminSite):
    site_title = "Deertrail"
    index_title = _("Overview")
    enable_nav_sidebar = False

    def get_urls(self) -> list[URLPattern | URLResolver]:
        # The portal's own pages, which limit attempts at a password, stand in for the admin's.
        elsewhere = {"logout/": "account_logout", "password_change/": "account_change_password"}
        return [
            path("connections/", self.admin_view(connections.page), {"site": self}, name="connections"),
            path("connections/nearby/", self.admin_view(nearby.answer), name="nearby"),
            path("mcp/", self.admin_view(tool_servers.page), {"site": self}, name="tool_servers"),
            *(path(route, lambda request, name=name: redirect(name)) for route, name in elsewhere.items()),
            *super().get_urls(),
        ]

    def login(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return secure_admin_login(lambda request: redirect("admin:index"))(request)

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().index(request, overview.context_for(request))

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {**super().each_context(request), "tabs": self.tabs(request)}

    def tabs(self, request: HttpRequest) -> list[tuple[object, str, bool]]:
        """Each has a label, an address and whether this page belongs to it."""

        def list_of(model: Any) -> str:
            return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")

        home = reverse("admin:index")
        tabs: list[tuple[object, str, bool]] = [(self.index_title, home, request.path == home)]
        for label, group in TABS:
            if self.get_model_admin(group[0]).has_view_permission(request):
                tabs.append((label, list_of(group[0]), request.path.startswith(tuple(map(list_of, group)))))
        if request.user.is_superuser:
            for label, name in ((_("Connections"), "admin:connections"), (_("MCP servers"), "admin:tool_servers")):
                tabs.append((label, reverse(name), request.path == reverse(name)))
        return tabs


TABS: list[tuple[object, list[Any]]] = [
    (_("Queries"), [models.Query, models.Plan, models.Step, models.Report, models.Podcast, models.Call]),
    (_("Usage"), [models.Usage]),
    (_("People"), [User]),
    (_("Invitations"), [Invitation]),
    (_("Collections"), [models.Collection]),
    (_("Templates"), [models.Template]),
]

site = Site()
site.register(models.Query, queries.QueryAdmin)
site.register(models.Plan, parts.PlanAdmin)
site.register(models.Step, parts.StepAdmin)
site.register(models.Report, parts.ReportAdmin)
site.register(models.Podcast, parts.PodcastAdmin)
site.register(models.Call, parts.CallAdmin)
site.register(models.Usage, usage.UsageAdmin)
site.register(models.Template, templates.TemplateAdmin)
site.register(models.Collection, collections.CollectionAdmin)
site.register(User, people.PersonAdmin)
site.register(Invitation, invitations.InvitationAdmin)
