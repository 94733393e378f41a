"""The job that answers one message of a thread."""

from collections.abc import Callable
from functools import partial

from research.agents.reporter.chatting import Exchange, Thread, reply
from research.agents.researcher.files import read_files
from research.db.database import in_database
from research.errors import ResearchError
from research.evidence.sources import Source, digest_in
from research.flow.run import Run
from research.handover import chat
from research.llm.types import UnusableReply
from research.messages import counted, msg
from research.models import Job, Query, Turn
from research.report.report import Report
from research.runs.audience import Audience, audience_of, originals_for, report_for
from research.runs.loans import denied_to, is_withheld
from research.runs.stored_sources import sources_open_to
from research.text.languages import is_foreign, prose_language


async def answer_turn(run: Run, job: Job) -> Callable[[], object]:
    turn = await in_database(Turn.objects.select_related("query", "user").get, pk=job.turn_id)
    audience = await in_database(audience_for, turn)
    thread = await in_database(thread_before, turn, audience)
    # The questions that this query followed are its owner's alone.
    run.question, run.earlier = turn.message, None
    if is_foreign(turn.message, run.language):
        run.language = run.progress.language = prose_language(turn.message, run.language)
    thread.is_whole &= await load_sources(run, turn, audience)
    try:
        answer, outcome = await reply(run, thread)
    except UnusableReply as problem:
        raise ResearchError(msg("The model could not answer. %(cause)s", cause=problem)) from problem
    return partial(keep, turn, run, answer, outcome)


def audience_for(turn: Turn) -> Audience:
    query, user = turn.query, turn.user
    if is_withheld(query, user) or not (user.pk == query.owner_id or query.members.filter(user=user).exists()):
        raise ResearchError(msg("That was deleted, or is no longer shared with you."))
    return audience_of(user.pk, query)


def thread_before(turn: Turn, audience: Audience) -> Thread:
    exchanges = [
        Exchange(earlier.message, " ".join(sentence.text for sentence in answer.sentences()), bool(answer.claims()))
        for earlier in chat.thread_of(turn.query, turn.user, pk__lt=turn.pk)
        if (answer := chat.answer_of(earlier))
    ]
    report = report_for(audience, turn.query)
    is_whole = not (report.unread or (report.coverage and report.coverage.unopened))
    return Thread(turn.query.question, report, exchanges, turn.about, is_whole)


async def load_sources(run: Run, turn: Turn, audience: Audience) -> bool:
    """Whether those are all that the run read, and whole. If not, the user is told."""
    usable, total = await in_database(usable_keys, turn)
    run.sources.update(await in_database(sources_open_to, turn.query, turn.user, key__in=usable))
    if audience == Audience.OWNER and (unstored := usable - run.sources.keys()):
        with run.progress.superseded():
            files = await read_files(run)
        run.sources.update((file.key, file) for file in files if file.key in unstored and file.status == "read")
    if lacking := total - len(run.sources):
        run.progress.notice(
            counted(
                "%(count)s source that the run read is no longer kept, or is not open to you.",
                "%(count)s sources that the run read are no longer kept, or are not open to you.",
                lacking,
            )
        )
    if audience == Audience.READER and any(source.kind == "file" for source in run.sources.values()):
        run.progress.notice(msg("Of the files, readers get only the words that the report rests on."))
        # The vectors of excerpts must not take the place of their files' own.
        run.services.vectors = None
        return False
    return not lacking


def usable_keys(turn: Turn) -> tuple[set[str], int]:
    """Without files that have left the library or are no longer lent, and with the count of all that the run read."""
    query = turn.query
    read = set(query.sources.filter(status="read").values_list("key", flat=True))
    removed = {
        file.digest for file in query.documents.exclude(pk__in=originals_for(Audience.OWNER, query)).only("sha256")
    }
    lost = set(denied_to(turn.user).filter(query=query).values_list("source", flat=True))
    return {key for key in read - lost if digest_in(key) not in removed}, len(read)


def keep(turn: Turn, run: Run, answer: Report, outcome: str) -> None:
    if turn.user_id == turn.query.owner_id:
        keep_text(turn.query, [run.sources[key] for key in answer.numbers()])
    done = {"answer": answer.model_dump(mode="json", round_trip=True), "outcome": outcome}
    Turn.objects.filter(pk=turn.pk).update(**done, notices=run.progress.notices, draft="", steps={})


def keep_text(query: Query, cited: list[Source]) -> None:
    """For good, as if the report cited them. Others still get only those that it does."""
    for source in cited:
        row = query.sources.filter(key=source.key)
        if row.filter(content__isnull=True).exists():
            row.update(content=source.content.model_dump(mode="json", round_trip=True))
        row.update(kept_until=None)
