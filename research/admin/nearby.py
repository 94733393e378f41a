"""Offers an administrator the model servers on this machine. Only set-up and a button look for them, never a page."""

import asyncio
from dataclasses import asdict, replace
from urllib.parse import urlsplit

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from research.admin.connection_form import ENDPOINT, MODEL_KEY
from research.admin.connections import findings_of, try_model
from research.config.configuration import KEY_SAVED_FOR, Configuration, from_environment, load_configuration
from research.config.vault import write_saved
from research.errors import SettingsError
from research.llm.locality import SERVERS
from research.llm.types import ModelSettings
from research.templatetags.wording import worded

# In the session, where templates/ask/nearby.html reads it.
OFFER = "nearby_servers"


def offer(request: HttpRequest) -> bool:
    """Whether there is a server to offer. Raises `SettingsError`."""
    configuration = load_configuration()
    request.session.pop(OFFER, None)
    if configuration.model.configured or not configuration.local_ports:
        return False
    from research.llm.nearby import find_nearby

    found = asyncio.run(find_nearby(configuration.local_ports))
    request.session[OFFER] = [{**asdict(one), "name": SERVERS.get(urlsplit(one.url).port or 0)} for one in found]
    return bool(found)


@require_POST
def answer(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    try:
        if "url" in request.POST:
            connect(request, load_configuration())
        elif "look" not in request.POST:
            request.session.pop(OFFER, None)
        elif not offer(request):
            messages.warning(request, _("No model server answered on this machine. Start one, or enter its address."))
            return redirect("admin:connections")
    except SettingsError as error:
        messages.error(request, worded(error))
    return redirect("ask")


def connect(request: HttpRequest, configuration: Configuration) -> None:
    """Saves only a model that has answered, so that a broken one never takes the place of evidence briefs."""
    url, model = request.POST["url"], request.POST.get("model", "")
    offered = any(one["url"] == url and model in one["models"] for one in request.session.get(OFFER, ()))
    if configuration.model.configured or not offered:
        raise SettingsError(_("That offer is out of date. Choose the model under Connections."))
    if (named := from_environment().get("RESEARCH_MODEL", model)) != model:
        raise SettingsError(_("RESEARCH_MODEL is set to “%s” on the server. Choose that model, or unset it.") % named)
    chosen: ModelSettings = replace(configuration.model, base_url=url, model=model)
    findings = asyncio.run(findings_of(try_model, replace(configuration, model=chosen)))
    if all(level == messages.SUCCESS for level, _finding in findings):
        write_saved({ENDPOINT: url, "RESEARCH_MODEL": model, MODEL_KEY: "", KEY_SAVED_FOR: ""})
        del request.session[OFFER]
        findings = [(messages.SUCCESS, _("%s is connected, and writes the reports from now on.") % model)]
    for level, finding in findings:
        messages.add_message(request, level, finding)
