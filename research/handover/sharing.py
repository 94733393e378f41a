"""Permalinks."""

import secrets

from django.db import transaction
from django.utils.translation import gettext as _

from research.models import Query
from research.refusals import WrongState
from research.runs.control import locked


@transaction.atomic
def share(query: Query) -> str:
    """Returns the permalink's token, which stays the same until it is revoked."""
    query = locked(query)
    if not query.report_id:
        raise WrongState(_("There is no report to share yet."))
    if query.loans.exists():
        raise WrongState(_("This follow-up draws on a colleague's files, so it cannot be given a public link."))
    if not query.share_token:
        query.share_token = secrets.token_urlsafe(24)
        query.save(update_fields=["share_token"])
    return query.share_token


def revoke(query: Query) -> None:
    Query.objects.filter(pk=query.pk).update(share_token=None)
