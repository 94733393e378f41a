from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from portal.accounts.people import administrators, is_last_administrator
from research.library.own_files import empty_library
from research.refusals import Refused
from research.runs import control


def delete_account(user: User) -> None:
    """With all that it owns, but not the sums it spent. Runs stop. Raises `Refused` for the last administrator."""
    with transaction.atomic():
        # Locked, or the last two could each leave in the belief that the other stays.
        list(administrators().select_for_update(no_key=True).order_by("pk").values_list("pk"))
        if is_last_administrator(user):
            raise Refused(_("The last administrator cannot be deleted. Make someone else an administrator first."))
        User.objects.filter(pk=user.pk).update(is_active=False)
    # One at a time, so that a long history does not keep everyone else from writing.
    for query in user.queries.only("owner"):
        control.delete(query)
    # The admin's log would keep their name.
    LogEntry.objects.filter(content_type__model="user", object_id=str(user.pk)).delete()
    empty_library(user)
    User.objects.filter(pk=user.pk).delete()
