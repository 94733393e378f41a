"""The one place that decides who may see or change a query or a library, for pages, the API, downloads and sockets.

Whatever someone may not have is a 404, so that nobody learns which queries exist.
"""

from uuid import UUID

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from research.handover.chat import thread_of
from research.handover.sharing import may_be_public
from research.library.collections import Keeper, collections_of, files_open_to, manages
from research.models import Collection, Document, Member, Query, Seat, Turn
from research.runs.loans import denied_to, is_withheld

Visitor = User | AnonymousUser


class Withheld(Http404):
    """The user may know of the query, but it rests on others' files that are not, or no longer, open to them."""

    def __init__(self, query: Query) -> None:
        super().__init__()
        self.query = query


def readable_query(user: Visitor, query_id: UUID | str) -> Query:
    """For its owner and anyone they invited."""
    person = signed_in(user)
    return find_open(person, query_id, Q(owner=person) | Q(pk__in=person.memberships.values("query")))


def editable_query(user: Visitor, query_id: UUID | str) -> Query:
    """For its owner and invited editors, who may review the plan and ask follow-ups."""
    person = signed_in(user)
    return find_open(person, query_id, Q(owner=person) | Q(pk__in=editorships(person).values("query")))


def owned_query(user: Visitor, query_id: UUID | str) -> Query:
    person = signed_in(user)
    return find_open(person, query_id, Q(owner=person))


def logged_query(user: Visitor, query_id: UUID | str) -> Query:
    """For its owner. The log holds all that the run read, whether or not the report cites it."""
    query = owned_query(user, query_id)
    if denied_to(signed_in(user)).filter(query=query).exists():
        raise Withheld(query)
    return query


def asked_query(user: Visitor, query_id: UUID | str) -> Query:
    """For its owner, even if it is withheld: to ask again, rename or delete, and never to show what it found."""
    return find(query_id, Q(owner=signed_in(user)))


def administered_query(user: Visitor, query_id: UUID | str) -> Query:
    """Anyone's query, for staff who may see it in the admin."""
    person = signed_in(user)
    if not (person.is_staff and person.has_perm("research.view_query")):
        raise Http404
    return find(query_id, Q())


def shared_query(token: str) -> Query:
    """For whoever has the permalink."""
    # An empty token would match every query that is not shared, and PostgreSQL refuses a NUL.
    if not token or not token.isprintable():
        raise Http404
    query = get_object_or_404(Query, share_token=token, owner__is_active=True, report__isnull=False)
    if not may_be_public(query):
        raise Http404
    return query


def open_collection(user: Visitor, collection_id: int, *, managed: bool = False) -> Collection:
    return get_object_or_404(collections_of(signed_in(user), managed=managed), pk=collection_id)


def open_library(user: Visitor, collection_id: int | None, *, managed: bool = False) -> Keeper:
    """Without an id, the user's own."""
    return signed_in(user) if collection_id is None else open_collection(user, collection_id, managed=managed)


def kept_file(user: Visitor, file_id: int, *, managed: bool = False) -> tuple[Keeper, Document]:
    """A file in a library, or an earlier version of one, with whose it is."""
    person = signed_in(user)
    file = get_object_or_404(files_open_to(person, managed=managed), in_library=True, pk=file_id)
    return file.collection or person, file


def removable_seats(user: Visitor, collection: Collection) -> QuerySet[Seat]:
    """A manager may remove anyone, and anyone may leave."""
    person = signed_in(user)
    return collection.seats.all() if manages(person, collection) else collection.seats.filter(user=person)


def own_turn(user: Visitor, query: Query, turn_id: int) -> Turn:
    """Of a query that they may read. Not even its owner sees another's thread."""
    if not (turns := thread_of(query, signed_in(user), pk=turn_id)):
        raise Http404
    return turns[0]


def history_of(user: Visitor) -> QuerySet[Query]:
    """The user's own queries, newest first. A rerun that found nothing is listed only with its watch."""
    return Query.objects.filter(owner=signed_in(user), unchanged=False)


def owns(user: Visitor, query: Query) -> bool:
    return user.is_active and query.owner_id == user.pk


def may_edit(user: Visitor, query: Query) -> bool:
    return owns(user, query) or editorships(signed_in(user)).filter(query=query).exists()


def removable_members(user: Visitor, query: Query) -> QuerySet[Member]:
    """The owner may remove anyone, and anyone may leave."""
    return query.members.all() if owns(user, query) else query.members.filter(user=signed_in(user))


def signed_in(user: Visitor) -> User:
    if not isinstance(user, User) or not user.is_active:
        raise Http404
    return user


def editorships(user: User) -> QuerySet[Member]:
    """An editor spends the owner's money, so while the owner is switched off, editors only read."""
    return user.memberships.filter(role=Member.Role.EDITOR, query__owner__is_active=True)


def find_open(user: User, query_id: UUID | str, allowed: Q) -> Query:
    query = find(query_id, allowed)
    if is_withheld(query, user):
        raise Withheld(query)
    return query


def find(query_id: UUID | str, allowed: Q) -> Query:
    try:
        key = UUID(str(query_id))
    except ValueError:
        raise Http404 from None
    return get_object_or_404(Query, allowed, pk=key)
