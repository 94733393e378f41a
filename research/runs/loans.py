"""A colleague's follow-up only borrows the owner's files. Who may see it is worked out anew at every use."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from research.models import Call, Loan, Member, Query, Source, Step
from research.report.report import Report


def may_follow(user: User, query: Query) -> bool:
    return query.owner_id == user.pk or query.members.filter(user=user, role=Member.Role.EDITOR).exists()


def denied_to(user: User) -> QuerySet[Loan]:
    """Loans from queries that are gone, or of which the user is neither the owner nor an editor."""
    edited = user.memberships.filter(role=Member.Role.EDITOR).values("query")
    return Loan.objects.exclude(lender__owner=user).exclude(lender__in=edited)


def withheld_from(user: User) -> Exists:
    """A condition on queries. Whoever asked one keeps it as long as its report rests on nothing that they have lost."""
    return Exists(denied_to(user).filter(Q(cited=True) | ~Q(query__owner=user), query=OuterRef("pk")))


def is_withheld(query: Query, user: User) -> bool:
    return Query.objects.filter(withheld_from(user), pk=query.pk).exists()


def borrow(query: Query, lenders: Mapping[str, Query]) -> None:
    """`lenders` are by the key of the source that each lends."""
    loans = [Loan(query=query, source=key, lender=lender) for key, lender in lenders.items()]
    Loan.objects.bulk_create(loans, ignore_conflicts=True)


def note_cited(query: Query, report: Report) -> None:
    """What an earlier version cited stays so, since that version can be restored."""
    if not query.report_id:
        query.loans.update(cited=False)
    # A calculation may draw on a file that no sentence cites.
    used = query.loans.all() if report.calculations else query.loans.filter(source__in=list(report.numbers()))
    used.update(cited=True)


def forget_deleted() -> None:
    """Empties the borrowers' copies of what a deleted query lent: its stored text, and the prompts that showed it."""
    ended = Loan.objects.filter(lender=None)
    lent = ended.filter(query=OuterRef("query"), source=OuterRef("key"))
    borrowers = ended.values("query")
    Source.objects.filter(Exists(lent), query__in=borrowers, content__isnull=False).update(content=None)
    Call.objects.filter(query__in=borrowers).exclude(messages=[], reply="").update(messages=[], reply="")
    Step.objects.filter(query__in=borrowers).delete()
