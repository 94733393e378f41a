"""Reading what a report left unread of its files, as later work that ends in a new version."""

from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from research.agents.researcher.ladder import turn_key
from research.agents.researcher.rungs import Rung
from research.config.configuration import Configuration, load_configuration
from research.flow.options import Options
from research.handover import later
from research.handover.editing import refuse_during_rewrite
from research.models import Job, Query
from research.reading.version import parser_version
from research.refusals import WrongState
from research.report.report import Coverage
from research.runs import jobs
from research.runs.control import locked
from research.usage.estimates import Estimate, estimate_rest
from research.usage.spending import allow_run


class Rest(NamedTuple):
    tokens: int
    # The reader's, as the run met it.
    window: int


def rest_of(query: Query, configuration: Configuration) -> Rest:
    """Raises `WrongState` where there is none, or where what was read would have to be paid for again."""
    later.require_report(query)
    if query.options.get("columns"):
        raise WrongState(_("To fill in the rest of a grid, ask it again. Only the unread cells are paid for."))
    stored = query.versions.values_list("data__coverage", flat=True).get(pk=query.report_id or 0)
    if not (tokens := Coverage.model_validate(stored or {}).rest_tokens):
        raise WrongState(_("No text of the files is left for a model to read."))
    if not configuration.model.configured:
        raise WrongState(_("Reading the rest needs a model, and none is connected."))
    first = query.steps.filter(key=turn_key(0)).values_list("result", flat=True).first()
    if not first or (rung := Rung.model_validate_json(first)).name == "whole":
        raise WrongState(_("This run has no reading to go on from. Run it again to read its files from the start."))
    read_anew = query.documents.filter(error="").exclude(readings__version=query.parser_version)
    if query.parser_version != parser_version() and read_anew.exists():
        raise WrongState(_("Since an upgrade the files are read differently. Run it again to read them anew."))
    return Rest(tokens, rung.window)


def price_of_rest(query: Query, configuration: Configuration) -> Estimate:
    rest, options = rest_of(query, configuration), Options.model_validate(query.options)
    return estimate_rest(rest.tokens, rest.window, query.owner_id, options, configuration)


@transaction.atomic
def read_rest(query: Query, configuration: Configuration | None = None, *, inline: bool = False) -> Job:
    """After a failure or a cancel, it goes on from the last finished step."""
    query, configuration = locked(query), configuration or load_configuration()
    rest = rest_of(query, configuration)
    # A command may take over a job that looks alive, as after a kill.
    if not (inline and later.under_way(query, Job.REST)):
        refuse_during_rewrite(query)
    if not inline:
        allow_run(query.owner_id, Options.model_validate(query.options), configuration)
    query.jobs.filter(kind__in=[Job.REVISION, Job.CHECK]).exclude(error="").delete()
    return jobs.enqueue(query, Job.REST, inline=inline, **rest._asdict())


@transaction.atomic
def cancel_rest(query: Query) -> None:
    """Also dismisses one that failed. What it read stays paid for."""
    locked(query).jobs.filter(kind=Job.REST).delete()
