"""Builds the engine's `Run` from what the database holds."""

from functools import partial

from research.config.configuration import Configuration, load_configuration
from research.config.tool_servers import servers_for
from research.db.database import in_database
from research.flow.budget import Budget, Spend
from research.flow.options import Options
from research.flow.run import Run
from research.flow.services import Services
from research.library.documents import bytes_of
from research.library.vectors import StoredVectors
from research.llm.types import EmbeddingSettings
from research.models import Job
from research.runs.earlier import earlier_report
from research.runs.grids import earlier_grids
from research.runs.jobs import Lease, LeaseLost
from research.runs.journal import DatabaseJournal, Listener
from research.runs.opening import IndexedLibrary, open_files
from research.runs.turn_journal import TurnJournal
from research.runs.watched import left_this_month
from research.usage.estimates import ceilings_for_rest
from research.usage.spending import assumed_price, left_of_quota
from research.workers.pacing import take_turn

# An answer in a thread: a look, a further one if that found nothing, a repair and the check.
CALLS_A_TURN = 4


def prepare_run(
    lease: Lease, configuration: Configuration | None, listener: Listener | None
) -> tuple[Job, Run, DatabaseJournal]:
    job = lease.held().select_related("query__owner").first()
    if job is None:
        raise LeaseLost
    query, configuration = job.query, configuration or load_configuration()
    options, today = Options.model_validate(query.options), query.day
    files = open_files(query)
    earlier, changes = earlier_report(query, with_sources=job.kind in (Job.RESEARCH, Job.REST))
    services = Services(
        model=configuration.model,
        search=configuration.search,
        reading=configuration.reading,
        pacer=take_turn,
        files=files,
        original=lambda file: in_database(bytes_of, query, file),
        library=IndexedLibrary(query) if query.uses_index else None,
        servers=servers_for(query.owner, options, configuration) if job.kind in (Job.RESEARCH, Job.REST) else (),
        embedding=EmbeddingSettings() if options.example else configuration.embedding,
        vectors=StoredVectors(query),
        earlier_grids=partial(in_database, earlier_grids, query),
        changes=list(dict.fromkeys([*query.changes, *changes])),
        from_command=job.inline,
    )
    journal = TurnJournal(lease, job.turn, listener) if job.turn else DatabaseJournal(lease, query, listener)
    budget = budget_for(job, options, configuration)
    if follow_limits(budget, job, configuration):
        # Again after every call, since the user's other runs draw on the same month.
        journal.after_calls = partial(follow_limits, budget, job, configuration)
    return job, Run(query.question, options, query.language, today, services, journal, budget, earlier=earlier), journal


def budget_for(job: Job, options: Options, configuration: Configuration) -> Budget:
    if job.kind == Job.REST:
        return Budget(ceilings_for_rest(job.arguments["tokens"], job.arguments["window"], options, configuration))
    ceilings = configuration.ceilings(options.depth)
    if turn := job.turn:
        spent = Spend(turn.calls, turn.prompt_tokens + turn.completion_tokens, turn.cost_usd or 0)
        return Budget(ceilings.model_copy(update={"calls": min(ceilings.calls, CALLS_A_TURN)}), spent)
    if job.kind != Job.RESEARCH:
        return Budget(ceilings)
    query = job.query
    spent = Spend(query.call_count, query.prompt_tokens + query.completion_tokens, query.cost_usd or 0)
    return Budget(ceilings, spent, query.seconds, configuration.limits)


def follow_limits(budget: Budget, job: Job, configuration: Configuration) -> bool:
    """Holds it to what is left of its payer's month and of its watch's. False if neither has a limit."""
    payer, watch = job.turn.user_id if job.turn else job.query.owner_id, job.query.watched_by
    amounts = [
        None if job.inline else left_of_quota(payer, configuration),
        left_this_month(watch, configuration.model) if watch and job.kind == Job.RESEARCH else None,
    ]
    if left := [amount for amount in amounts if amount is not None]:
        budget.leave(min(left), assumed_price(configuration.model))
    return bool(left)
