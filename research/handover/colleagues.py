"""Whom an owner has invited to a query, and what they all say about its report. Callers have checked access."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from research.models import Comment, Member, Query
from research.reading.text import clean, one_line
from research.refusals import Refused
from research.runs.control import locked
from research.runs.loans import denied_to, is_withheld
from research.runs.results import stored_report
from research.runs.telling import Kind, tell, tell_of_comment

MAX_COMMENT_CHARACTERS = 4000


@transaction.atomic
def invite(query: Query, name: str, role: str = Member.Role.READER) -> Member:
    """By username or e-mail address. Inviting someone again changes their role."""
    if role not in Member.Role.values:
        raise Refused(_("A colleague is a reader or an editor."), "role")
    user = find_account(name)
    if user.pk == query.owner_id:
        raise Refused(_("That account owns this query already."), "user")
    if is_withheld(query, user) and not query.members.filter(user=user).exists():
        message = _("This follow-up draws on a colleague's files. Their owner must first make %(name)s an editor.")
        if denied_to(user).filter(query=query).exclude(collection=None).exists():
            message = _("This draws on a collection. One of its managers must first add %(name)s to it.")
        raise Refused(message % {"name": user.username}, "user")
    member, is_new = Member.objects.update_or_create(query=locked(query), user=user, defaults={"role": role})
    if is_new:
        tell(user.pk, Kind.INVITATION, query, key=member.pk)
    return member


def find_account(name: str) -> User:
    name, accounts = one_line(name), User.objects.filter(is_active=True)
    # An address comes first, or someone could take a colleague's address as their username.
    for lookup in ("email__iexact", "username", "username__iexact") if name else ():
        found = list(accounts.filter(**{lookup: name})[:2])
        if len(found) > 1:
            raise Refused(_("Several accounts match that. Give the exact username."), "user")
        if found:
            return found[0]
    message = _("No account has the username or e-mail address “%(name)s”. An administrator can invite them to join.")
    raise Refused(message % {"name": name[:80]}, "user")


def remove_member(query: Query, user: User) -> None:
    """Also how someone leaves. Their comments stay, and whatever they are watching closes within a second or two."""
    if not query.members.filter(user=user).delete()[0]:
        raise Refused(_("%(name)s is not invited to this query.") % {"name": user.username}, "user")


def members_of(query: Query) -> QuerySet[Member]:
    return query.members.select_related("user").order_by("pk")


def shared_with(user: User) -> QuerySet[Query]:
    """Newest first, each with the user's `role`."""
    return Query.objects.filter(members__user=user).annotate(role=F("members__role")).select_related("owner")


@transaction.atomic
def add_comment(query: Query, author: User, section: str, text: str) -> Comment:
    query = locked(query)
    if section not in (sections := section_headings(query)):
        raise Refused(_("There is no such section. Choose one of: %(ids)s.") % {"ids": ", ".join(sections)}, "section")
    if len(text) > MAX_COMMENT_CHARACTERS:
        message = _("That is %(count)d characters, and the limit is %(limit)d.")
        raise Refused(message % {"count": len(text), "limit": MAX_COMMENT_CHARACTERS}, "text")
    if not (text := clean(text).strip()):
        raise Refused(_("The comment is empty."), "text")
    comment = Comment.objects.create(query=query, author=author, section=section, text=text)
    tell_of_comment(comment)
    return comment


def section_headings(query: Query) -> dict[str, str]:
    """What can be commented on, by its id in the report's HTML."""
    from research.publishing.layout import lay_out

    return {part.anchor: part.heading for part in lay_out(stored_report(query)).parts}


def comments_on(query: Query) -> QuerySet[Comment]:
    return query.comments.select_related("author")


def deletable_comments(query: Query, user: User) -> QuerySet[Comment]:
    """The user's own, and all of them for the query's owner."""
    return query.comments.all() if user.pk == query.owner_id else query.comments.filter(author=user)
