"""Adds, tries and removes MCP servers. Only addresses: a browser may not name a program for the server to run."""

import asyncio
import re
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin import AdminSite
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from research.admin.connection_form import key, text
from research.config.configuration import load_configuration
from research.config.tool_servers import EVERYONE, all_servers, save_entry, saved_entries
from research.config.vault import SECRET_PART
from research.errors import ResearchError
from research.search.addresses import is_web_address
from research.templatetags.wording import worded
from research.tools.servers import Server


class ServerForm(forms.Form):
    name = forms.SlugField(label=_("Name"), max_length=40, help_text=_("Reports show it beside what they cite."))
    url = text(_("Address"), _("Changing it drops the saved key."), "https://wiki.example.org/mcp")
    token = key(_("Key"), _("Sent as a bearer token."))
    tools = text(_("Tools"), _("Names, with commas between. Empty: those that declare themselves read-only."))
    users = text(_("Users"), _("Usernames, with commas between, or * for all. Empty: all, unless anyone may sign up."))

    def clean_url(self) -> str:
        url, saved = self.cleaned_data["url"], saved_entries().get(self.cleaned_data.get("name", ""), {}).get("url", "")
        if saved and url == shown(saved):
            return str(saved)
        if "•" in url or not is_web_address(url):
            raise forms.ValidationError(_("Type a whole address that starts with http:// or https://."))
        return str(url)

    def clean_token(self) -> str:
        token = self.cleaned_data["token"].removeprefix("Bearer ")
        if not (token.isascii() and token.isprintable()):
            raise forms.ValidationError(_("It has characters that no key has. Copy the key again."))
        return str(token)

    def clean_users(self) -> list[str]:
        names = names_in(self.cleaned_data["users"])
        known = {EVERYONE, *User.objects.filter(username__in=names).values_list("username", flat=True)}
        if unknown := [name for name in names if name not in known]:
            raise forms.ValidationError(_("There is no user named “%s”.") % unknown[0])
        return names

    def save(self) -> str:
        name, url, token = (self.cleaned_data[field] for field in ("name", "url", "token"))
        before = saved_entries().get(name, {})
        # Or an administrator could read a colleague's key by sending it to a server of their own.
        kept = before.get("headers", {}) if before.get("url") == url else {}
        entry = {"url": url, "headers": {"Authorization": f"Bearer {token}"} if token else kept}
        lists = {"tools": names_in(self.cleaned_data["tools"]) or None, "users": self.cleaned_data["users"] or None}
        save_entry(name, entry | lists)
        return str(name)


@sensitive_post_parameters()
def page(request: HttpRequest, site: AdminSite) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    posted, saved = request.POST, saved_entries()
    form = ServerForm(posted if "url" in posted else None, initial=initial_of(request.GET.get("edit", ""), saved))
    if "remove" in posted:
        save_entry(posted["remove"], None)
        return redirect("admin:tool_servers")
    tried = form.save() if form.is_valid() else posted.get("test")
    try:
        servers = all_servers(load_configuration())
    except ResearchError as error:
        servers = []
        messages.error(request, worded(error))
    if tried:
        for server in filter(lambda server: server.name == tried, servers):
            try_server(request, server)
        return redirect("admin:tool_servers")
    rows = [
        {"server": one, "place": one.command or shown(one.url), "saved": saved.get(one.name, {}).get("url") == one.url}
        for one in servers
    ]
    context = {"title": _("MCP servers"), "form": form, "rows": rows}
    return render(request, "admin/tool_servers.html", {**site.each_context(request), **context})


def try_server(request: HttpRequest, server: Server) -> None:
    from research.tools.connection import check

    try:
        messages.success(request, f"{server.name}: {worded(asyncio.run(check(server)))}")
    except ResearchError as error:
        messages.error(request, f"{server.name}: {worded(error)}")


def initial_of(name: str, saved: dict[str, dict[str, Any]]) -> dict[str, str]:
    if not (entry := saved.get(name)):
        return {}
    return {
        "name": name,
        "url": shown(entry["url"]),
        **{one: ", ".join(entry[one] or ()) for one in ("tools", "users")},
    }


def shown(url: str) -> str:
    return SECRET_PART.sub("•••", url)


def names_in(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)
