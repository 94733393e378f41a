"""Who counts as an account."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from research.models.operation import COMMAND_LINE_OWNER


def accounts() -> QuerySet[User]:
    """The owner of runs from the command line is a row of the same table, but no person."""
    return User.objects.exclude(username=COMMAND_LINE_OWNER)


def administrators() -> QuerySet[User]:
    return accounts().filter(is_active=True, is_staff=True, is_superuser=True)


def is_last_administrator(user: User) -> bool:
    return list(administrators().values_list("pk", flat=True)[:2]) == [user.pk]
