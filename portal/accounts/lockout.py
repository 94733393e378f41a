"""What ends when an account is switched off, or its password is reset."""

from typing import Any

from allauth.account.signals import password_reset
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q
from django.db.models.signals import pre_save
from django.dispatch import receiver

from research.models import Job, Status


@receiver(pre_save, sender=User)
def on_switch(instance: User, update_fields: frozenset[str] | None, **kwargs: Any) -> None:
    """Tokens and permalinks need nothing here: each use of one checks that the account is on."""
    if update_fields is not None and "is_active" not in update_fields:
        return
    if User.objects.filter(pk=instance.pk, is_active=not instance.is_active).exists():
        # When it is switched on too, so that no sign-in from before comes back to life.
        end_sign_ins(instance)
        if not instance.is_active:
            stop_work(instance)


@receiver(password_reset)
def end_tokens(user: User, **kwargs: Any) -> None:
    """Whoever knew the old password could have made one. Other sign-ins end with the password itself."""
    user.tokens.all().delete()


def end_sign_ins(user: User) -> None:
    theirs = [row.pk for row in Session.objects.iterator() if row.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def stop_work(user: User) -> None:
    # Here, since every command loads this module and few need the queue.
    from research.runs import control, jobs

    for query_id in set(user.queries.filter(Q(status=Status.WAITING) | Q(jobs__error="")).values_list("pk", flat=True)):
        with transaction.atomic():
            if (query := jobs.lock_query(query_id)) and not query.ended:
                control.cancel(query)
            Job.objects.filter(query=query_id, error="", turn=None).delete()
    # A thread is its asker's, whoever owns the report.
    user.turns.filter(job__error="").delete()
