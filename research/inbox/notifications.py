"""What someone has been told, as far as they may still know it, in the active language."""

from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from research.messages import worded
from research.models import Notification, Query
from research.reading.text import one_line
from research.runs.loans import withheld_from


def open_to(user: User) -> QuerySet[Notification]:
    """Worked out at every use, so that nothing outlasts access to its query."""
    readable = Q(query__owner=user) | Q(query__in=user.memberships.values("query"))
    withheld = Query.objects.filter(withheld_from(user), notifications__user=user)
    return user.notifications.filter(readable).exclude(query__in=withheld)


def inbox_of(user: User) -> QuerySet[Notification]:
    return open_to(user).filter(listed=True).select_related("query__owner", "comment__author")


def unread_count(user: User, besides: UUID | None = None) -> int:
    return open_to(user).filter(listed=True, read=False).exclude(query=besides).count()


def mark_read(notifications: QuerySet[Notification]) -> None:
    """Most pages have nothing to mark, and need not wait for a turn to write."""
    if unread := list(notifications.filter(read=False).values_list("pk", flat=True)):
        Notification.objects.filter(pk__in=unread).update(read=True)


def described(told: Notification, site: str = "") -> dict[str, Any]:
    """The same for the page, the API, a mail and a webhook."""
    anchor = f"#comment-{told.comment_id}" if told.comment_id else ""
    return {
        "id": told.pk,
        "kind": told.kind,
        "headline": headline_of(told),
        "query": str(told.query_id),
        "title": Truncator(one_line(str(told.query))).chars(120),
        "detail": told.comment.text if told.comment else worded(told.detail, translation),
        "url": f"{site}/queries/{told.query_id}/{anchor}",
        "read": told.read,
        "created": told.created.isoformat(),
    }


def headline_of(told: Notification) -> str:
    if told.comment:
        return _("%(name)s commented") % {"name": told.comment.author.username}
    if told.kind == Notification.Kind.INVITATION:
        return _("%(name)s invited you") % {"name": told.query.owner.username}
    return str(told.get_kind_display())
