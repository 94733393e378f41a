"""The chore that sends one notification by mail or to a webhook. Each attempt that fails queues the next.

A kill between sending and noting it sends the same message again, under the same id.
"""

import asyncio
import base64
import hashlib
import hmac
import json
import logging
import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.core.mail import EmailMessage
from django.utils import translation
from django.utils.translation import gettext as _

from research.config.configuration import load_configuration
from research.db.database import in_database
from research.errors import ResearchError
from research.inbox.notifications import described, open_to
from research.inbox.preferences import site_of, webhook_of
from research.messages import msg
from research.models import Notification, Recipient, Status
from research.models.operation import COMMAND_LINE_OWNER
from research.reading.http.fetch import Fetcher
from research.runs.telling import Channel, Kind, send_later

logger = logging.getLogger(__name__)

WAITS = [timedelta(seconds=seconds) for seconds in (5, 30, 300, 1800, 7200, 18_000, 36_000)]
# One mail stands for all the comments that follow it in this time, while it is unread.
CONVERSATION = timedelta(hours=1)


@dataclass(frozen=True)
class Letter:
    # The same at every attempt, and unlike that of any other portal.
    id: str
    recipient: Recipient
    content: dict[str, Any]


async def deliver(subject: str) -> None:
    channel, notification_id, attempt = subject.split("/")
    if not (letter := await in_database(letter_for, channel, int(notification_id))):
        return
    cause = ""
    try:
        await (asyncio.to_thread(send_mail, letter) if channel == Channel.MAIL else call_webhook(letter))
    except (ResearchError, OSError) as error:
        cause = str(error) or type(error).__name__
        logger.warning("The delivery %s failed: %s", subject, cause)
    if channel == Channel.WEBHOOK:
        same = Recipient.objects.filter(pk=letter.recipient.pk, webhook=letter.recipient.webhook)
        await in_database(same.update, webhook_error=cause)
    if cause and int(attempt) <= len(WAITS):
        await in_database(send_later, channel, int(notification_id), WAITS[int(attempt) - 1], int(attempt) + 1)


def letter_for(channel: str, notification_id: int) -> Letter | None:
    """None if it is gone, no longer wanted, or not for this user to know any more."""
    told = Notification.objects.filter(pk=notification_id).select_related("user", "query", "comment").first()
    if not told or not (told.user.is_active or told.user.username == COMMAND_LINE_OWNER):
        return None
    recipient = Recipient.of(told.user_id)
    is_wanted = channel in recipient.channels() and recipient.wants(channel, told.kind)
    if not (is_wanted and open_to(told.user).filter(pk=told.pk)) or (channel == Channel.MAIL and needs_no_mail(told)):
        return None
    with translation.override(recipient.language):
        return Letter(f"{told.query_id.hex}-{told.pk}", recipient, described(told, site_of(recipient)))


def needs_no_mail(told: Notification) -> bool:
    if told.kind == Kind.COMMENT:
        unread = told.user.notifications.filter(query=told.query, kind=told.kind, read=False)
        return told.read or unread.filter(pk__lt=told.pk, created__gt=told.created - CONVERSATION).exists()
    return told.read or (told.kind == Kind.REVIEW and told.query.status != Status.WAITING)


def send_mail(letter: Letter) -> None:
    content, site = letter.content, site_of(letter.recipient)
    with translation.override(letter.recipient.language):
        subject = _("%(headline)s: %(title)s") % content
        footer = _("Choose what you are told: %(url)s") % {"url": f"{site}/inbox/settings/"}
    body = "\n\n".join(filter(None, [subject, content["detail"], content["url"], f"-- \n{footer}"]))
    headers = {"Message-ID": f"<{letter.id}@{urlsplit(site).hostname}>", "Auto-Submitted": "auto-generated"}
    EmailMessage(subject, body, to=[letter.recipient.user.email], headers=headers).send()


async def call_webhook(letter: Letter) -> None:
    """Signed as standardwebhooks.com lays down, so that its libraries can verify it."""
    webhook = webhook_of(letter.recipient)
    if not (webhook and webhook["secret"]):
        raise ResearchError(msg("The portal's key has changed, so the webhook must be entered again."))
    body, now = json.dumps({name: value for name, value in letter.content.items() if name != "read"}), int(time.time())
    key = base64.b64decode(webhook["secret"].removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"{letter.id}.{now}.{body}".encode(), hashlib.sha256)).decode()
    headers = {"webhook-id": letter.id, "webhook-timestamp": str(now), "webhook-signature": f"v1,{signature}"}
    fetcher = Fetcher((await in_database(load_configuration)).reading)
    await fetcher.post(webhook["url"], body.encode(), {"Content-Type": "application/json", **headers})
