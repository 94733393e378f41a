"""What a user can do to a run. Each raises `Refused` when the run is in no state for it."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from research.config.configuration import load_configuration
from research.db.database import empty_write_ahead_log
from research.db.storable import storable
from research.flow.options import Options
from research.flow.review import Review
from research.library.documents import drop_unused
from research.library.own_files import empty_library
from research.messages import msg
from research.models import Collection, Job, Plan, Query, Status, Step
from research.refusals import Refused, WrongState
from research.runs import jobs, loans
from research.runs.events import append_event
from research.usage.spending import allow_run


def locked(query: Query) -> Query:
    if current := jobs.lock_query(query.pk):
        return current
    raise WrongState(_("This query has been deleted."))


@transaction.atomic
def cancel(query: Query) -> None:
    query = locked(query)
    if query.status == Status.CANCELLED:
        return
    if query.ended:
        raise WrongState(_("This run has already ended."))
    jobs.end_unheld(query, Status.CANCELLED, "Cancelled", msg("The run was cancelled. Its finished steps are kept."))


@transaction.atomic
def retry(query: Query, *, inline: bool = False) -> Job:
    """Goes on from the last finished step. A command may also take over a run that looks alive, as after a kill."""
    query = locked(query)
    if query.report_id:
        raise WrongState(_("This run already has its report. Run it again for a new one."))
    if not inline:
        if not query.ended:
            raise WrongState(_("This run is still under way."))
        allow_run(query.owner_id, Options.model_validate(query.options), load_configuration(), query.cost_usd)
    return requeue(query, inline)


@transaction.atomic
def answer_review(query: Query, review: Review, *, inline: bool = False) -> Job:
    query = locked(query)
    request = Plan.objects.filter(query=query).values_list("review", flat=True).first()
    if query.status != Status.WAITING or not request:
        raise WrongState(_("This run is not waiting for a review."))
    if review.steps is not None and not review.steps:
        raise Refused(_("A plan needs at least one step."), "steps")
    review = Review.model_validate(storable(review.of(request["steps"]).model_dump()))
    Step.objects.create(query=query, key=request["key"], result=review.model_dump_json())
    return requeue(query, inline)


def requeue(query: Query, inline: bool) -> Job:
    Plan.objects.filter(query=query).update(review=None)
    query.status, query.error, query.finished = Status.QUEUED, "", None
    query.save(update_fields=["status", "error", "finished"])
    append_event(query, "workflow:resume")
    return jobs.enqueue(query, inline=inline)


@transaction.atomic
def delete(query: Query) -> None:
    """With its steps, calls, report and the files that nothing else holds. A run under way stops.

    A watch's reruns that have no report of their own go with the report that they repeat.
    """
    if current := jobs.lock_query(query.pk):
        for rerun in current.reruns.filter(Q(unchanged=True) | Q(watched_by__isnull=False, report=None)):
            delete(rerun)
        for rerun in Query.objects.filter(watched_by__query=current, report=None):
            delete(rerun)
        documents = list(current.documents.values_list("pk", flat=True))
        current.delete()
        drop_unused(documents)
        loans.forget_deleted()
        transaction.on_commit(empty_write_ahead_log)


def delete_collection(collection: Collection) -> None:
    """With its files. The reports that drew on it close, and lose their copies of its text."""
    empty_library(collection)
    with transaction.atomic():
        Collection.objects.filter(pk=collection.pk).delete()
        loans.forget_deleted()
        transaction.on_commit(empty_write_ahead_log)
