"""A request that is sent twice with one key gets the first answer again, even if that came from the cache."""

import hashlib
import json

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from research.models import RequestKey
from research.refusals import WrongState


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def first_use(owner: User, key: str, question: str, request: str) -> RequestKey | None:
    """Raises `WrongState` if the key was used for another `request`, which is a fingerprint."""
    first = RequestKey.objects.filter(owner=owner, key=key).select_related("query").first() if key else None
    # Keys from before fingerprints were kept can be compared only by their question.
    if first and not (first.request == request if first.request else first.query.question == question):
        message = _("This Idempotency-Key was used for a different request. Send a new key for each new question.")
        raise WrongState(message, "Idempotency-Key")
    return first
