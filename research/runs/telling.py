"""The one way to tell a user of something. It only writes rows; `research.inbox` shows and delivers them."""

from datetime import timedelta

from research import chores
from research.models import Comment, Job, Member, Notification, Query, Recipient

Kind = Notification.Kind
Channel = Recipient.Channel

# Someone who has the page open reads it within this time, and then gets no mail.
MAIL_WAITS = timedelta(seconds=15)


def tell(
    user_id: int,
    kind: Kind,
    query: Query,
    detail: str = "",
    *,
    key: object = "",
    comment: Comment | None = None,
    read: bool = False,
) -> None:
    """Once for each `key`. Call it in the transaction that stores the news, so that a kill loses both or neither."""
    recipient = Recipient.of(user_id)
    wanted = {channel for channel in recipient.channels() if recipient.wants(channel, kind)}
    if not wanted:
        return
    fields = {"detail": detail, "comment": comment, "listed": Channel.INBOX in wanted, "read": read}
    told, is_new = Notification.objects.get_or_create(
        user_id=user_id, query=query, kind=kind, key=str(key), defaults=fields
    )
    if is_new and Channel.WEBHOOK in wanted:
        send_later(Channel.WEBHOOK, told.pk)
    if is_new and Channel.MAIL in wanted and not read:
        send_later(Channel.MAIL, told.pk, MAIL_WAITS)


def send_later(channel: str, notification_id: int, after: timedelta = timedelta(0), attempt: int = 1) -> None:
    chores.ask_for(Job.DELIVERY, f"{channel}/{notification_id}/{attempt}", after=after)


def tell_of_run(query: Query, kind: Kind, detail: str = "", *, inline: bool = False) -> None:
    """A command has shown how its own run ended. A plan is for the editors to review too."""
    editors = query.members.filter(role=Member.Role.EDITOR) if kind == Kind.REVIEW else Member.objects.none()
    # What an earlier attempt left unread is out of date.
    query.notifications.filter(kind__in=(Kind.FINISHED, Kind.FAILED, Kind.REVIEW)).update(read=True)
    for user_id in (query.owner_id, *editors.values_list("user_id", flat=True)):
        tell(user_id, kind, query, detail, key=query.sequence, read=inline)


def tell_of_comment(comment: Comment) -> None:
    query = comment.query
    for user_id in {query.owner_id, *query.members.values_list("user_id", flat=True)} - {comment.author_id}:
        tell(user_id, Kind.COMMENT, query, key=comment.pk, comment=comment)
