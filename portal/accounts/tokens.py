"""API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from portal.accounts.models import Token

# Any finer, and every request that only reads would also write.
USE_NOTED_EVERY = timedelta(minutes=1)


def create_token(user: User, name: str) -> str:
    token = f"dt_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest_of(token), prefix=token[:9])
    return token


def user_for(token: str) -> User | None:
    row = Token.objects.select_related("user").filter(digest=digest_of(token), user__is_active=True).first()
    if row is None:
        return None
    now = timezone.now()
    if row.last_used is None or now - row.last_used > USE_NOTED_EVERY:
        Token.objects.filter(pk=row.pk).update(last_used=now)
    return row.user


def digest_of(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
