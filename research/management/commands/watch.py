from argparse import ArgumentParser, ArgumentTypeError
from datetime import datetime, time
from typing import Any

from research.errors import SettingsError
from research.management import base
from research.management.later import finish_jobs
from research.management.progress import as_line, spending
from research.models import Query, Watch
from research.runs.results import result_of
from research.watches import keeping, reruns

SETTINGS = ("every", "at", "zone", "monthly_cost_usd")


class Command(base.Command):
    help = "Reruns a query on a schedule, and reports what is new, changed or gone. With no id, lists the watches."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("id", metavar="ID", nargs="?")
        add("--every", choices=Watch.Every.values, type=str.lower, help="Start, change or resume the watch.")
        add("--at", type=clock_time, metavar="HH:MM", help="Default: the time at which it was first watched.")
        add("--zone", metavar="NAME", help="Such as Europe/Berlin. Default: its owner's.")
        add("--max-cost", dest="monthly_cost_usd", type=float, metavar="USD", help="The most it may spend a month.")
        either = parser.add_mutually_exclusive_group()
        either.add_argument("--now", action="store_true", help="Rerun it at once, and print the result.")
        either.add_argument("--stop", action="store_true", help="Stop watching. A rerun under way is cancelled.")
        add("--user", metavar="USERNAME", help="Whose watches to list. Default: the command line's own.")
        add("--json", action="store_true", help="Print JSON.")

    def handle(self, *args: Any, **given: Any) -> None:
        chosen = {name: given[name] for name in SETTINGS if given[name] is not None}
        if not given["id"]:
            if chosen or given["now"] or given["stop"]:
                raise SettingsError("Give the id of the query to watch.")
            user = base.user_in(given)
            return self.show_all(list(keeping.watches_of(user)), given["json"])
        if chosen and given["stop"]:
            raise SettingsError("--stop takes no schedule. Give one or the other.")
        query = base.find_query(given["id"])
        if given["stop"]:
            self.tell("The rerun under way was cancelled." if keeping.stop(query) else "No rerun was under way.")
        elif chosen:
            keeping.start(query, **chosen)
            self.tell("It runs while `deertrail serve` or `deertrail worker` does.")
        if given["now"]:
            return self.rerun(query, given["json"])
        watch = keeping.existing_watch(query)
        self.print_json(keeping.described(watch)) if given["json"] else self.stdout.write(line(watch))

    def show_all(self, watches: list[Watch], as_json: bool) -> None:
        if as_json:
            self.print_json([keeping.described(watch) for watch in watches])
        elif watches:
            self.stdout.write("\n".join(map(line, watches)))
        else:
            self.tell("Nothing is being watched. Start with `deertrail watch ID --every week`.")

    def rerun(self, watched: Query, as_json: bool) -> None:
        from research.workers.inline import run_inline

        job = reruns.job_for_command(keeping.ensure_watch(watched))
        self.tell(f"Query {job.query_id}")
        run_inline(job, listener=self.show_event)
        query = base.find_query(str(job.query_id))
        finish_jobs(query, self.tell)
        if as_json:
            self.print_json(result_of(query))
        elif query.report:
            self.stdout.write(query.report.markdown)
        if (watch := keeping.watch_of(query)) and watch.paused:
            self.tell(f"The watch is paused. {watch.problem}".strip())
        if not query.report:
            self.stop(query.error, base.FAILED)
        spent = spending(query.call_count, query.prompt_tokens + query.completion_tokens, query.cost_usd)
        self.tell(f"{'No change found' if query.unchanged else 'Changed'}; {spent}.")

    def show_event(self, event: dict[str, Any]) -> None:
        if text := as_line(event):
            self.tell(text)


def clock_time(text: str) -> time:
    try:
        return datetime.strptime(text.strip(), "%H:%M").time()
    except ValueError:
        raise ArgumentTypeError("give a time on the 24-hour clock, such as 07:30") from None


def line(watch: Watch) -> str:
    shown = keeping.described(watch)
    state = {
        "active": f"Every {watch.every} at {shown['at']} ({watch.zone}); next on {(shown['next'] or '')[:10]}.",
        "paused": f"Paused. To resume it, give --every {watch.every}.",
        "stopped": "Stopped.",
    }[shown["status"]]
    return "  ".join(filter(None, [shown["query"], " ".join(shown["title"].split())[:60], state, watch.problem]))
