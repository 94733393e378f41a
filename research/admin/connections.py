"""The page that connects a model and a search service, and tries them."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from django.contrib import messages
from django.contrib.admin import AdminSite
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from research.admin.connection_form import ENDPOINT, KEYS, MODEL_KEY, ConnectionForm
from research.config.configuration import Configuration, load_configuration, lost_secrets
from research.db.connections import close_connections
from research.errors import ResearchError
from research.llm.types import ROLES
from research.templatetags.wording import worded
from research.workers.pacing import take_turn

# A proxy in front of the portal usually gives up after a minute.
TEST_SECONDS = 50

# Each is a level of `messages` and a sentence.
Findings = list[tuple[int, str]]


@sensitive_post_parameters()
def page(request: HttpRequest, site: AdminSite) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    form = ConnectionForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "admin/connections.html", {**site.each_context(request), **context_of(form)})
    form.save()
    messages.success(request, _("Saved. New runs use these settings."))
    if form.drops_model_key:
        messages.warning(request, _("The saved model key was dropped. Enter one if this endpoint needs it."))
    if test := TESTS.get(request.POST.get("test", "")):
        for level, finding in asyncio.run(findings_of(test, load_configuration())):
            messages.add_message(request, level, finding)
    return redirect("admin:connections")


def context_of(form: ConnectionForm) -> dict[str, Any]:
    roles = [f"RESEARCH_MODEL_{role.upper()}" for role in ROLES]
    return {
        "title": _("Connections"),
        "form": form,
        "has_model": any(map(form.in_force, (ENDPOINT, MODEL_KEY))),
        "roles": [form[name] for name in roles],
        "roles_chosen": any(form[name].value() for name in roles),
        "removable": [name for name in KEYS if name in form.saved and name not in form.locked] + list(form.lost),
        "lost": lost_secrets(form.lost),
        "key_was_typed": any(form.data.get(name) for name in KEYS),
    }


async def findings_of(test: Callable[[Configuration], Awaitable[Findings]], configuration: Configuration) -> Findings:
    try:
        async with asyncio.timeout(TEST_SECONDS):
            return await test(configuration)
    except ResearchError as error:
        return [(messages.ERROR, worded(error))]
    except TimeoutError:
        message = _("No answer came within %(seconds)d s. A local server may still be loading its model: test again.")
        return [(messages.ERROR, message % {"seconds": TEST_SECONDS})]
    finally:
        await close_connections()


async def try_model(configuration: Configuration) -> Findings:
    from research.llm.client import Models

    def ignore(news: object) -> None:
        """A test belongs to no run."""

    models = Models(configuration.model, on_call=ignore, on_notice=ignore, on_wait=ignore)
    return [(messages.SUCCESS, worded(line)) for line in await models.check()]


async def try_search(configuration: Configuration) -> Findings:
    from research.search.searcher import Searcher

    return [
        (messages.ERROR, f"{name}: {worded(problem)}")
        if problem
        else (messages.SUCCESS, _("%s answered a search.") % name)
        for name, problem in await Searcher(configuration.search, take_turn).check()
    ]


TESTS = {"model": try_model, "search": try_search}
