"""Permalinks, and the leave that one needs from the managers of each collection that its report draws on."""

import secrets
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.utils.translation import gettext as _

from research.library.collections import collections_of
from research.models import Collection, Leave, Query
from research.refusals import WrongState
from research.report.report import Report
from research.runs.control import locked
from research.runs.loans import is_withheld


@dataclass(frozen=True)
class Quoted:
    file: str
    quote: str


def share(query: Query) -> str:
    """Returns the permalink's token, which stays the same until it is revoked. Asks for any leave that it lacks."""
    with transaction.atomic():
        query = locked(query)
        if not query.report_id:
            raise WrongState(_("There is no report to share yet."))
        if borrows_from_colleague(query):
            raise WrongState(_("This follow-up draws on a colleague's files, so it cannot be given a public link."))
        asked = [one.leaves.get_or_create(report_id=query.report_id)[0] for one in lacking_leave(query)]
        if not asked:
            query.share_token = query.share_token or secrets.token_urlsafe(24)
            query.save(update_fields=["share_token"])
            return query.share_token
    if refused := next((leave for leave in asked if leave.granted is False), None):
        raise WrongState(_("The managers of “%(name)s” did not allow a public link.") % {"name": refused.collection})
    message = _("A public link needs permission from the managers of “%(name)s”. They have been asked.")
    raise WrongState(message % {"name": asked[0].collection})


def revoke(query: Query) -> None:
    Query.objects.filter(pk=query.pk).update(share_token=None)


def may_be_public(query: Query) -> bool:
    """Asked at every visit, since leave is for one version, and both it and a membership can be taken back."""
    if not query.loans.exists():
        return True
    return not (borrows_from_colleague(query) or is_withheld(query, query.owner) or lacking_leave(query).exists())


def borrows_from_colleague(query: Query) -> bool:
    return query.loans.filter(collection=None).exists()


def lacking_leave(query: Query) -> QuerySet[Collection]:
    """A manager needs none."""
    granted = Leave.objects.filter(report=query.report_id or 0, granted=True).values("collection")
    drawn_on = Collection.objects.filter(pk__in=query.loans.values("collection"))
    return drawn_on.exclude(pk__in=collections_of(query.owner, managed=True)).exclude(pk__in=granted)


def leaves_of(collection: Collection) -> QuerySet[Leave]:
    """For the versions that are shown now. Those that wait for an answer come first."""
    shown = collection.leaves.filter(report__query__report=F("report")).select_related("report__query__owner")
    return shown.order_by(F("granted").desc(nulls_first=True), "-id")


def waiting_for(manager: User) -> QuerySet[Collection]:
    """Their collections with requests to answer, each with the count of its `requests`."""
    waiting = Leave.objects.filter(granted=None, report__query__report=F("report"))
    managed = Collection.objects.filter(pk__in=collections_of(manager, managed=True))
    return managed.filter(leaves__in=waiting).annotate(requests=Count("leaves"))


def quoted_in(leave: Leave) -> list[Quoted]:
    """What the link would show of the collection's files."""
    report = Report.model_validate(leave.report.data)
    lent = set(leave.report.query.loans.filter(collection=leave.collection_id).values_list("source", flat=True))
    names = {reference.source: reference.title for reference in report.references if reference.source in lent}
    cited = (citation for sentence in report.sentences() for citation in sentence.citations)
    return list(dict.fromkeys(Quoted(names[one.source], one.quote) for one in cited if one.source in names))
