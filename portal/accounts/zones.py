"""Each request runs in its user's time zone. Commands, and users whom no browser has placed, have the system's."""

from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from portal.accounts.models import TimeZone
from portal.security import Respond
from research.db.statements import prepared

# Set by static/js/zone.js.
COOKIE = "time_zone"


def in_own_zone(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        zone = named(request.COOKIES.get(COOKIE, ""))
        if isinstance(request.user, User):
            saved = zone_of(request.user)
            if zone and zone != saved:
                TimeZone.objects.update_or_create(user=request.user, defaults={"name": zone.key})
            zone = zone or saved
        with timezone.override(zone):
            return respond(request)

    return middleware


def zone_of(user: User) -> ZoneInfo | None:
    return next((named(name) for (name,) in saved_zone(user.pk)), None)


@prepared
def saved_zone(user_id: int) -> QuerySet[TimeZone, Any]:
    return TimeZone.objects.filter(user_id=user_id).values_list("name")


def named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if 0 < len(name) <= 64 else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
