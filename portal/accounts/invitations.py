"""Links that make one account each."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from portal.accounts.models import Invitation
from portal.accounts.people import accounts, administrators
from portal.accounts.tokens import digest_of

LIFETIME = timedelta(days=7)
# Where a browser keeps the key of the link that it opened, for the way back from the sign-on provider.
SESSION_KEY = "invitation"


def issue(invitation: Invitation) -> str:
    """Saves the invitation and returns its key, which cannot be had again. It replaces any to the same address."""
    if invitation.email:
        Invitation.objects.filter(email=invitation.email).delete()
    key = secrets.token_urlsafe(32)
    invitation.digest, invitation.expires = digest_of(key), timezone.now() + LIFETIME
    invitation.save()
    return key


def usable() -> QuerySet[Invitation]:
    current = Invitation.objects.filter(expires__gt=timezone.now())
    if not accounts().exists():
        return current.filter(inviter=None)
    if settings.PORTAL_SIGNUP == "closed":
        return current.none()
    # Or someone who was dismissed could come back by a link of their own.
    return current.filter(inviter__in=administrators())


def find(key: str) -> Invitation | None:
    return usable().filter(digest=digest_of(key)).first()


def use(key: str) -> Invitation | None:
    """Call in the transaction that makes the account. None when someone else was quicker."""
    # Locking them all also makes the holders of two different setup links take turns.
    list(Invitation.objects.select_for_update().order_by("pk").values_list("pk"))
    if invitation := find(key):
        Invitation.objects.filter(pk=invitation.pk).delete()
        Invitation.objects.filter(inviter=None).delete()
        if invitation.email:
            Invitation.objects.filter(email=invitation.email).delete()
    return invitation


def grant(invitation: Invitation, user: User) -> None:
    user.is_staff = user.is_superuser = invitation.administrator
    user.save(update_fields=["is_staff", "is_superuser"])
