"""The inbox, and the page on which someone chooses what they are told."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from research.inbox import notifications, preferences
from research.models import Notification, Recipient
from research.web import access
from research.web.views.history import PAGE_SIZE
from research.web.views.in_place import in_place


@login_required
@never_cache
def inbox(request: HttpRequest) -> HttpResponse:
    told = notifications.inbox_of(access.signed_in(request.user))
    page = Paginator(told, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(row, notifications.described(row, reverse("ask").rstrip("/"))) for row in page]
    return render(request, "inbox/page.html", {"page": page, "rows": rows})


@login_required
@never_cache
def unread(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request.user)
    with suppress(ValueError):
        notifications.mark_read(user.notifications.filter(query=UUID(request.GET.get("seeing", ""))))
    return JsonResponse({"unread": notifications.unread_count(user)})


@in_place
def read_all(request: HttpRequest) -> str:
    notifications.mark_read(access.signed_in(request.user).notifications.all())
    return reverse("inbox")


@login_required
@never_cache
def choices(request: HttpRequest) -> HttpResponse:
    recipient = Recipient.of(access.signed_in(request.user).pk)
    channels = recipient.channels()
    kinds = [(kind, [(one, recipient.wants(one, kind)) for one in channels]) for kind in Notification.Kind]
    context = {"channels": channels, "kinds": kinds, "webhook": preferences.webhook_of(recipient)}
    return render(request, "inbox/settings.html", context)


@in_place
def save_choices(request: HttpRequest) -> str:
    sent, kinds = request.POST, Notification.Kind.values
    switches = {one: {kind: kind in sent.getlist(one) for kind in kinds} for one in sent.getlist("shown")}
    preferences.change(access.signed_in(request.user), switches, sent.get("webhook"))
    messages.success(request, _("Saved."))
    return reverse("inbox_settings")
