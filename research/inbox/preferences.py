"""What someone is told of, and where."""

import base64
import secrets
from collections.abc import Collection, Mapping
from typing import Any
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from research.config.configuration import load_configuration
from research.config.vault import cipher, decrypted
from research.models import Notification, Recipient
from research.reading.http.guard import Guard
from research.reading.types import Unreadable
from research.refusals import Refused

DEFAULT_SITE = "http://127.0.0.1:8085"
MAX_ADDRESS_CHARACTERS = 2000


def site_of(recipient: Recipient) -> str:
    return settings.PORTAL_URL or recipient.site or DEFAULT_SITE


def remember(user: User, language: str, site: str) -> None:
    known = Recipient.of(user.pk)
    if (known.language, known.site) != (language, site):
        Recipient.objects.update_or_create(user=user, defaults={"language": language, "site": site})


def preferences_of(user: User) -> dict[str, Any]:
    recipient, kinds = Recipient.of(user.pk), Notification.Kind.values
    switches = {one: {kind: recipient.wants(one, kind) for kind in kinds} for one in Recipient.Channel.values}
    return {"switches": switches, "webhook": webhook_of(recipient)}


def change(user: User, switches: Mapping[str, Mapping[str, bool]], webhook: str | None = None) -> None:
    """`switches` are by channel and kind. What is not named stays as it is, and an empty address removes a webhook."""
    recipient = Recipient.of(user.pk)
    state = dict.fromkeys(recipient.off, False)
    require_among(switches, Recipient.Channel.values)
    for channel, kinds in switches.items():
        require_among(kinds, Notification.Kind.values)
        state |= {f"{channel}:{kind}": is_on for kind, is_on in kinds.items()}
    fields: dict[str, Any] = {"off": sorted(name for name, is_on in state.items() if not is_on)}
    if webhook is not None:
        fields |= webhook_fields(recipient, webhook.strip())
    Recipient.objects.update_or_create(user=user, defaults=fields)


def require_among(names: Collection[str], known: Collection[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        values = {"name": unknown[0][:40], "names": ", ".join(known)}
        raise Refused(_("“%(name)s” is not known. Choose one of: %(names)s.") % values, "switches")


def webhook_of(recipient: Recipient) -> dict[str, str] | None:
    if not recipient.webhook:
        return None
    address, secret = decrypted(recipient.webhook), decrypted(recipient.secret)
    return {"url": address, "secret": secret, "error": recipient.webhook_error}


def webhook_fields(recipient: Recipient, address: str) -> dict[str, str]:
    """A new address gets a new secret."""
    if not address:
        return {"webhook": "", "secret": "", "webhook_error": ""}
    if address == decrypted(recipient.webhook):
        return {}
    check_address(address)
    plain = {"webhook": address, "secret": f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"}
    return {name: cipher().encrypt(value.encode()).decode() for name, value in plain.items()} | {"webhook_error": ""}


def check_address(address: str) -> None:
    """Only to say so at once. What counts is the guard at each attempt."""
    from research.reading.http.responses import web_address

    try:
        host = web_address(address).raw_host.decode()
        if urlsplit(address).username is not None or len(address) > MAX_ADDRESS_CHARACTERS:
            raise Refused(_("Give an address of up to 2,000 characters, with no user name or password."), "webhook")
        async_to_sync(Guard(load_configuration().reading).addresses)(host)
    except Unreadable as error:
        raise Refused(str(error), "webhook") from error
