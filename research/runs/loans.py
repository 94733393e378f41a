"""A run only borrows a colleague's files, or a collection's. Who may see it is worked out anew at every use."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from research.db.statements import rows
from research.errors import ResearchError
from research.library.collections import collections_of
from research.messages import msg
from research.models import Call, Collection, Loan, Member, Query, Source, Step, Turn
from research.report.report import Report

Lender = Query | Collection
WITHHELD = msg("This rests on files that are no longer shared with you.")


def may_follow(user: User, query: Query) -> bool:
    return query.owner_id == user.pk or query.members.filter(user=user, role=Member.Role.EDITOR).exists()


def denied_to(user: User) -> QuerySet[Loan]:
    """Loans from what is gone, from queries that the user neither owns nor edits, and from collections without them."""
    edited = user.memberships.filter(role=Member.Role.EDITOR).values("query")
    return (
        Loan.objects.exclude(lender__owner=user).exclude(lender__in=edited).exclude(collection__in=collections_of(user))
    )


def withheld_from(user: User) -> Exists:
    """A condition on queries. Whoever asked one keeps it as long as its report rests on nothing that they have lost."""
    return Exists(denied_to(user).filter(Q(cited=True) | ~Q(query__owner=user), query=OuterRef("pk")))


def is_withheld(query: Query, user: User) -> bool:
    return has_loans(query) and Query.objects.filter(withheld_from(user), pk=query.pk).exists()


def require_open(query: Query) -> None:
    """To its owner."""
    if is_withheld(query, query.owner):
        raise ResearchError(WITHHELD)


def has_loans(query: Query) -> bool:
    """Most have none, which is far quicker to tell than whether one is denied."""
    return bool(rows("SELECT 1 FROM research_loan WHERE query_id = %s LIMIT 1", [query.pk.hex]))


def borrow(query: Query, lenders: Mapping[str, Lender]) -> None:
    """`lenders` are by the key of the source that each lends."""
    loans = [
        Loan(query=query, source=key, **{"lender" if isinstance(lender, Query) else "collection": lender})
        for key, lender in lenders.items()
    ]
    Loan.objects.bulk_create(loans, ignore_conflicts=True)


def note_cited(query: Query, report: Report) -> None:
    """What an earlier version cited stays so, since that version can be restored.

    All of a collection counts as cited, since even the names of its files are its members' alone.
    """
    if not has_loans(query):
        return
    if not query.report_id:
        query.loans.exclude(lender=None).update(cited=False)
    # A calculation may draw on a file that no sentence cites.
    used = query.loans.all() if report.calculations else query.loans.filter(source__in=list(report.numbers()))
    used.update(cited=True)


def forget_deleted() -> None:
    """Empties the borrowers' copies of what a deleted lender lent: its stored text, and the prompts that showed it."""
    ended = Loan.objects.filter(lender=None, collection=None)
    lent = ended.filter(query=OuterRef("query"), source=OuterRef("key"))
    borrowers = ended.values("query")
    Source.objects.filter(Exists(lent), query__in=borrowers, content__isnull=False).update(content=None)
    Call.objects.filter(query__in=borrowers).exclude(messages=[], reply="").update(messages=[], reply="")
    Step.objects.filter(query__in=borrowers).delete()
    for query_id, key in ended.filter(query__turns__isnull=False).values_list("query", "source").distinct():
        Turn.objects.filter(query=query_id, answer__references__icontains=key).delete()
