"""Shared collections: who is in one, and so whose files a user may use."""

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from research.models import Collection, Document, Seat
from research.models.operation import COMMAND_LINE_OWNER
from research.reading.text import one_line
from research.refusals import NotFound, OverQuota, Refused
from research.usage import quotas

# Whose files they are.
Keeper = User | Collection

LONGEST_NAME = 80
# Each has storage of its own.
MOST_MANAGED = 20


def collections_of(user: User, *, managed: bool = False) -> QuerySet[Collection]:
    """The one place that decides who may use or manage a collection. The server's own command line may do all."""
    if user.username == COMMAND_LINE_OWNER:
        return Collection.objects.all()
    seats = user.seats.filter(role=Seat.Role.MANAGER) if managed else user.seats.all()
    return Collection.objects.filter(pk__in=seats.values("collection"))


def files_open_to(user: User, *, managed: bool = False) -> QuerySet[Document]:
    return Document.objects.filter(Q(owner=user) | Q(collection__in=collections_of(user, managed=managed))).defer(
        "data"
    )


def manages(user: User, keeper: Keeper) -> bool:
    if isinstance(keeper, User):
        return keeper == user
    return collections_of(user, managed=True).filter(pk=keeper.pk).exists()


def find_collection(user: User, name: str, *, managed: bool = False) -> Collection:
    """By its name in any letter case, or its id. One that the user is not in is as unknown as one that is not there."""
    wanted, known = one_line(name).casefold(), list(collections_of(user))
    found = [one for one in known if one.name.casefold() == wanted] or [one for one in known if str(one.pk) == wanted]
    if not found:
        raise NotFound(_("You are in no collection named “%(name)s”.") % {"name": name[:LONGEST_NAME]}, "collections")
    if managed and not manages(user, found[0]):
        raise Refused(_("Only a manager of “%(name)s” can change it.") % {"name": found[0].name}, "collections")
    return found[0]


def keeper_named(user: User, name: str, *, managed: bool = False) -> Keeper:
    """Without a name, the user."""
    return find_collection(user, name, managed=managed) if name else user


@transaction.atomic
def create_collection(user: User, name: str) -> Collection:
    quotas.lock_user(user.pk)
    if user.seats.filter(role=Seat.Role.MANAGER).count() >= MOST_MANAGED:
        raise OverQuota(_("You manage %(limit)d collections, which is the limit.") % {"limit": MOST_MANAGED}, "name")
    collection = rename(Collection(), name)
    if user.username != COMMAND_LINE_OWNER:
        collection.seats.create(user=user, role=Seat.Role.MANAGER)
    return collection


def rename(collection: Collection, name: str) -> Collection:
    name = one_line(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refused(_("A collection needs a name of up to %(limit)d characters.") % {"limit": LONGEST_NAME}, "name")
    taken = Refused(_("The name “%(name)s” is taken. Choose another.") % {"name": name}, "name")
    # SQLite's constraint knows the case of ASCII letters only.
    others = Collection.objects.exclude(pk=collection.pk).values_list("name", flat=True)
    if name.casefold() in map(str.casefold, others):
        raise taken
    collection.name = name
    try:
        with transaction.atomic():
            collection.save()
    except IntegrityError:
        raise taken from None
    return collection


@transaction.atomic
def set_role(collection: Collection, user: User, role: str) -> Seat:
    if role != Seat.Role.MANAGER:
        keep_a_manager(collection, user)
    return collection.seats.update_or_create(user=user, defaults={"role": role})[0]


@transaction.atomic
def remove_member(collection: Collection, user: User) -> None:
    """Also how someone leaves. Their reports that draw on it close with that, and so do those reports' links."""
    keep_a_manager(collection, user)
    if not collection.seats.filter(user=user).delete()[0]:
        raise Refused(_("%(name)s is not in this collection.") % {"name": user.username}, "user")


def keep_a_manager(collection: Collection, leaving: User) -> None:
    lock(collection)
    if list(collection.seats.filter(role=Seat.Role.MANAGER).values_list("user", flat=True)) == [leaving.pk]:
        raise Refused(_("A collection needs a manager. Make someone else one first, or delete it."), "user")


def lock(keeper: Keeper) -> None:
    """Makes changes to one library take turns."""
    if isinstance(keeper, User):
        quotas.lock_user(keeper.pk)
    elif not Collection.objects.select_for_update(no_key=True).filter(pk=keeper.pk).values_list("pk"):
        raise NotFound(_("This collection has been deleted."), "collections")
