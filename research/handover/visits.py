"""Which of a report's comments are new to someone: those of others, since they last opened it."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Func, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from research.models import Comment, Query, Visit
from research.runs.jobs import lock_query

Queries = TypeVar("Queries", bound=QuerySet[Any])


def with_comment_counts(queries: Queries, user: User) -> Queries:
    """Each with its `comment_count` and `new_comments`."""
    comments = Comment.objects.filter(query=OuterRef("pk")).order_by()
    seen = Visit.objects.filter(query=OuterRef("query"), user=user).values("last_comment")
    new = comments.exclude(author=user).filter(pk__gt=Coalesce(Subquery(seen), 0))
    count = Func(F("pk"), function="COUNT")
    return queries.annotate(comment_count=comments.values(total=count), new_comments=new.values(total=count))


def take_new(query: Query, user: User, comments: Sequence[Comment]) -> list[Comment]:
    """Those among `comments` that are new, and from now on no longer are."""
    others = [comment for comment in comments if comment.author_id != user.pk]
    if not others:
        return []
    seen = query.visits.filter(user=user).values_list("last_comment", flat=True).first() or 0
    new = [comment for comment in others if comment.pk > seen]
    if new:
        with transaction.atomic():
            if lock_query(query.pk):
                Visit.objects.update_or_create(query=query, user=user, defaults={"last_comment": new[-1].pk})
    return new
