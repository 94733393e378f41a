"""What the commands share that run a query in this process, show its progress and hand over its result."""

import json
import signal
import sys
from argparse import ArgumentParser
from contextlib import AbstractContextManager, nullcontext, redirect_stdout, suppress
from typing import Any

from django.utils.timesince import timesince

from research.config.config_file import ConfigFile
from research.config.configuration import Configuration
from research.handover.exports import FORMATS, export_query
from research.management import arguments, base
from research.management.asking import ask_for_review
from research.management.later import finish_jobs, script_as_markdown
from research.management.progress import as_line, spending
from research.models import Job, Query, Status
from research.refusals import WrongState
from research.runs import control
from research.runs.events import events_after
from research.runs.journal import Listener
from research.runs.results import log_of, result_of
from research.runs.submit import Submission, Submitted, submit

INTERRUPTED = 130


class Command(base.Command):
    def add_output(self, parser: ArgumentParser) -> None:
        output, path = parser.add_argument_group("output"), arguments.as_path
        output.add_argument(
            "--output", type=path, metavar="FILE", help="Save the report; the ending chooses the format."
        )
        output.add_argument("--log", type=path, metavar="FILE", help="Save every step and model call as JSON.")
        either = output.add_mutually_exclusive_group()
        either.add_argument("--json", action="store_true", help="Print the result as JSON.")
        either.add_argument("--print", action="store_true", help="Print one JSON event a line, and nothing else.")

    def handle(self, *args: Any, **given: Any) -> None:
        # What a workflow or a search provider prints must not end up among the events or in the report.
        with redirect_stdout(sys.stderr):
            self.run_query(given)

    def run_query(self, given: dict[str, Any]) -> None:
        self.given, self.printed = given, 0
        # Several steps may come upon one source.
        self.told: set[str] = set()
        configuration, file = arguments.configure(given, self.tell)
        for path in filter(None, (given["output"], given["log"])):
            base.check_writable(path)
        self.answer(configuration, file)

    def answer(self, configuration: Configuration, file: ConfigFile) -> None:
        id = self.given["resume"]
        submitted = self.resume(base.find_query(id)) if id else submit(self.submission(file), configuration)
        query = submitted.query
        self.catch_up(query)
        if submitted.cached and query.finished:
            age = timesince(query.finished).replace("\xa0", " ")
            self.tell(f"From the cache, answered {age} ago. Use --fresh to research it again.")
            for notice in query.notices:
                self.tell(f"Note: {notice}")
        elif not query.ended:
            self.carry_out(query, configuration)
        self.deliver(query, submitted.cached)

    def submission(self, file: ConfigFile) -> Submission:
        raise NotImplementedError

    def resume(self, query: Query) -> Submitted:
        if not query.report_id and query.status != Status.WAITING:
            control.retry(query, inline=True)
        return Submitted(query)

    def carry_out(self, query: Query, configuration: Configuration) -> None:
        from research.workers.inline import run_inline

        self.tell(f"Query {query.pk}")
        # A shell starts background commands with SIGINT ignored, and SIGTERM must stop those too.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
        try:
            while query.status != Status.WAITING or self.review(query):
                if not (job := query.jobs.filter(kind=Job.RESEARCH, inline=True).first()):
                    break
                with self.watcher() as listener:
                    run_inline(job, configuration, listener)
                if not Query.objects.filter(pk=query.pk).exists():
                    self.stop("The query was deleted while it ran.", base.FAILED)
                self.catch_up(query)
        except KeyboardInterrupt:
            with suppress(WrongState):
                control.cancel(query)
            self.catch_up(query)
            if not query.report_id:
                self.stop(f"Stopped. To go on from the last finished step, use --resume {query.pk}", INTERRUPTED)

    def review(self, query: Query) -> bool:
        review = ask_for_review(query.plan.review or {}, self.tell)
        if review:
            control.answer_review(query, review, inline=True)
            self.catch_up(query)
        return bool(review)

    def watcher(self) -> AbstractContextManager[Listener]:
        if self.given["print"] or not sys.stderr.isatty():
            return nullcontext(self.show)
        from research.management.dashboard import Dashboard

        return Dashboard()

    def show(self, event: dict[str, Any]) -> None:
        if self.given["print"]:
            self.print_json(event, indent=None)
            self.printed = event["sequence"]
        elif (line := as_line(event)) and not (event["type"] == "source" and line in self.told):
            self.told.add(line)
            self.tell(line)

    def catch_up(self, query: Query) -> None:
        """A run's failure, cancellation or resumption is stored from outside it, so no listener hears of it."""
        query.refresh_from_db()
        if self.given["print"]:
            for event in events_after(query.pk, self.printed, query.sequence):
                self.show(event)

    def deliver_podcast(self, query: Query) -> None:
        """After the report, which need not wait for the recording."""
        script = script_as_markdown(query)
        if script and not (self.given["json"] or self.given["print"]):
            self.stdout.write(f"\n{script}")
        self.stdout.flush()
        with suppress(KeyboardInterrupt):
            finish_jobs(query, self.tell)
        for job in query.jobs.exclude(error=""):
            self.tell(f"Note: {job.error}")
        if script:
            self.tell(f"To save the podcast's audio: deertrail podcast {query.pk} --output podcast.mp3")

    def deliver(self, query: Query, cached: bool) -> None:
        given = self.given
        if given["json"]:
            self.print_json(result_of(query, cached=cached))
        elif query.report and not (given["print"] or given["output"]):
            self.stdout.write(query.report.markdown)
        if given["log"]:
            base.write_file(given["log"], json.dumps(log_of(query), ensure_ascii=False, indent=2).encode())
        if not query.report:
            cause = query.error or (
                "The plan is waiting for review."
                if query.status == Status.WAITING
                else "Another worker took the run over."
            )
            self.stop(f"{cause}\nTo go on from the last finished step, use --resume {query.pk}", base.FAILED)
        self.deliver_podcast(query)
        if not cached:
            spent = spending(query.call_count, query.prompt_tokens + query.completion_tokens, query.cost_usd)
            self.tell(
                f"{'Done' if query.status == Status.DONE else 'Partial report'} in {query.seconds:.1f} s; {spent}."
            )
        if query.report and (query.report.data.get("coverage") or {}).get("rest_tokens"):
            self.tell(f"To read the rest of the files: deertrail research --read-rest {query.pk}")
        if path := given["output"]:
            ending = path.suffix[1:].lower()
            format = ending if ending in FORMATS else "json" if given["json"] else "md"
            self.hand_over(export_query(query, format).data, path)
