import sys
from argparse import ArgumentParser
from typing import Any

from research.errors import SettingsError
from research.handover import chat
from research.handover.chat_results import readable, result_of
from research.management import base
from research.models import Query, Turn
from research.workers.inline import run_inline


class Command(base.Command):
    help = "Answers a question about a report from what its run read, in its owner's thread. Without one, prints that."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("id", metavar="ID")
        add("message", nargs="?", metavar="MESSAGE")
        add("--about", default="", metavar="TEXT", help="The words of the report that it asks about.")
        add("--add", action="store_true", help="Add this answer, or else the last one, to the report.")
        add("--clear", action="store_true", help="Delete the thread first.")
        add("--json", action="store_true")

    def handle(self, *args: Any, **given: Any) -> None:
        query, asks = base.find_query(given["id"]), given["message"] is not None
        if given["clear"]:
            chat.forget(query, query.owner)
        among = {"pk": self.ask(query, given["message"], given["about"]).pk} if asks else {}
        turns = chat.thread_of(query, query.owner, **among)
        if not turns and (asks or given["add"]):
            raise SettingsError("The thread has no answer. Ask a question first.")
        results = [result_of(query, turn) for turn in turns]
        if given["add"] and results[-1]["claims"]:
            chat.add_to_report(query, turns[-1])
            results[-1]["added"] = True
        elif given["add"]:
            self.tell("There is no answer to add to the report.")
        if given["json"]:
            self.print_json(results[0] if asks else {"items": results, "count": len(results)})
        for result in [] if given["json"] else results:
            self.show(result)
        if asks and results[0]["error"]:
            self.stop(results[0]["error"], base.FAILED)

    def ask(self, query: Query, message: str, about: str) -> Turn:
        turn, self.shown = chat.send(query, query.owner, message, about, inline=True), ""
        try:
            run_inline(turn.job, listener=self.show_draft)
        except KeyboardInterrupt:
            turn.delete()
            raise
        if self.shown:
            self.tell("\n")
        return turn

    def show_draft(self, event: dict[str, Any]) -> None:
        if (text := readable(event["text"])).startswith(self.shown):
            self.stderr.write(text[len(self.shown) :], style_func=str, ending="")
            sys.stderr.flush()
            self.shown = text

    def show(self, result: dict[str, Any]) -> None:
        if result["report"]:
            self.stdout.write(result["report"]["markdown"])
        for notice in result["notices"]:
            self.tell(notice)
        if result["follow_up"]:
            self.tell(f"A follow-up can look further: deertrail research --follow-up {result['id']} QUESTION")
