"""Notifications, and what someone is told of."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field

from research.inbox import notifications, preferences
from research.models import Notification, Recipient
from research.web.api.auth import Request
from research.web.api.inputs import Input, RowId
from research.web.api.outputs import Output, Time
from research.web.api.paging import Paging
from research.web.origins import portal_url

router = Router(tags=["Inbox"])

KINDS = ", ".join(Notification.Kind.values)
SWITCHES = f"By channel ({', '.join(Recipient.Channel.values)}), then by kind ({KINDS})."


class Told(Output):
    id: int
    kind: str = Field(description=KINDS)
    headline: str
    query: str
    title: str
    detail: str
    url: str
    read: bool
    created: Time


class Inbox(Output):
    items: list[Told]
    count: int
    unread: int


class Webhook(Output):
    url: str
    secret: str
    error: str = Field(description="Why the last attempt failed, if it did.")


class Preferences(Output):
    switches: dict[str, dict[str, bool]] = Field(description=SWITCHES)
    webhook: Webhook | None


class ChangedPreferences(Input):
    switches: dict[str, dict[str, bool]] = Field({}, description=f"{SWITCHES} Others stay as they are.")
    webhook: str | None = Field(None, description="Its address. An empty one removes it.")


@router.get("/inbox", response=Inbox, summary="List your notifications")
def list_notifications(request: Request, paging: Query[Paging], unread: bool = False) -> dict[str, Any]:
    """Newest first."""
    rows, site = notifications.inbox_of(request.user), portal_url(request)
    page = paging.page(rows.filter(read=False) if unread else rows, lambda row: notifications.described(row, site))
    return {**page, "unread": notifications.unread_count(request.user)}


@router.post("/inbox/read", response={204: None}, summary="Mark all as read")
def read_notifications(request: Request) -> None:
    notifications.mark_read(request.user.notifications.all())


@router.post("/inbox/{notification}/read", response={204: None}, summary="Mark one as read")
def read_notification(request: Request, notification: RowId) -> None:
    told = get_object_or_404(notifications.inbox_of(request.user), pk=notification)
    notifications.mark_read(request.user.notifications.filter(pk=told.pk))


@router.get("/inbox/settings", response=Preferences, summary="See what you are told of")
def get_preferences(request: Request) -> dict[str, Any]:
    return preferences.preferences_of(request.user)


@router.patch("/inbox/settings", response=Preferences, summary="Switch kinds off, or set a webhook")
def change_preferences(request: Request, changed: ChangedPreferences) -> dict[str, Any]:
    preferences.change(request.user, changed.switches, changed.webhook)
    return preferences.preferences_of(request.user)
