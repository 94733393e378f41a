from argparse import ArgumentParser
from typing import Any

from django.utils.timezone import localtime

from research.errors import ResearchError, SettingsError
from research.handover import editing
from research.management import base
from research.management.later import finish_jobs
from research.models import Query
from research.report.report import sentences_in
from research.report.sections import sections_of
from research.runs.results import stored_report


class Command(base.Command):
    help = "Changes a report, and lists its sentences with their numbers and verdicts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        add = parser.add_mutually_exclusive_group().add_argument
        add("--change", nargs=2, metavar=("NUMBER", "TEXT"), help="Replace a sentence.")
        add("--delete", type=int, metavar="NUMBER", help="Delete a sentence.")
        add("--cite", nargs=2, metavar=("NUMBER", "PASSAGE"), help="Cite a passage that was offered for a sentence.")
        add("--title", metavar="TEXT", help="Change the title.")
        add("--revise", nargs=2, metavar=("SECTION", "INSTRUCTION"), help="Have the model revise a section.")
        add("--cancel", action="store_true", help="Cancel or dismiss a revision or a check.")
        add("--check", action="store_true", help="Have the model check the changed sentences again.")
        add("--show", type=int, metavar="VERSION", help="Print that version, and change nothing.")
        add("--restore", type=int, metavar="VERSION", help="Show that version from now on.")
        add("--history", action="store_true", help="List the versions.")

    def handle(self, *args: Any, **given: Any) -> None:
        query = base.find_query(given["id"])
        if given["show"] is not None:
            self.stdout.write(editing.version_of(query, given["show"]).markdown)
            return
        failed_before = list(query.jobs.exclude(error="").values_list("pk", flat=True))
        self.change(query, given)
        query.refresh_from_db()
        if any(given[name] for name in ("change", "cite", "revise", "check")):
            finish_jobs(query, self.tell)
        if failed := query.jobs.exclude(error="").exclude(pk__in=failed_before).first():
            raise ResearchError(failed.error)
        if not given["history"]:
            self.list_sentences(query)
            if given["change"]:
                self.offer_passages(query, int(given["change"][0]))
            return
        for row in editing.versions_of(query):
            mark = "*" if row.pk == query.report_id else " "
            self.stdout.write(
                f"{mark}{row.version:3}  {localtime(row.created):%Y-%m-%d %H:%M}  {row.note or 'As it was written'}"
            )

    def change(self, query: Query, given: dict[str, Any]) -> None:
        version = query.report.version if query.report else 0
        if given["change"]:
            editing.change_sentence(query, version, *numbered("--change", *given["change"]), inline=True)
        elif given["cite"]:
            editing.cite_passage(query, version, *numbered("--cite", *given["cite"]), inline=True)
        elif given["title"] is not None:
            editing.change_title(query, version, given["title"])
        elif given["check"]:
            editing.check_again(query, inline=True)
        elif given["delete"] is not None:
            editing.delete_sentence(query, version, given["delete"])
        elif given["revise"]:
            editing.revise_section(query, version, *given["revise"], inline=True)
        elif given["cancel"]:
            editing.cancel_revision(query)
            editing.cancel_check(query)
        elif given["restore"] is not None:
            editing.restore_version(query, given["restore"])

    def offer_passages(self, query: Query, number: int) -> None:
        for offer in editing.offered_passages(query, query.report.version if query.report else 0, number):
            self.tell(f"If this passage of {offer['title']} is about the same thing, --cite {number} {offer['id']}")
            self.tell(f"  {' '.join(offer['quote'].split())}")

    def list_sentences(self, query: Query) -> None:
        report = stored_report(query)
        numbers = {id(sentence): number for number, sentence in enumerate(report.sentences())}
        for name, section in sections_of(report).items():
            self.stdout.write(f"{name}: {section.heading}")
            for sentence in sentences_in(section.blocks):
                marks = ["label" if sentence.label else sentence.verdict, *["edited"] * sentence.edited]
                reason = f": {sentence.reason}" if sentence.verdict == "unsupported" else ""
                self.stdout.write(f"{numbers[id(sentence)]:4}  {sentence.text} ({', '.join(marks)}{reason})")


def numbered(option: str, number: str, value: str) -> tuple[int, str]:
    if not number.isdecimal():
        raise SettingsError(f"{option} takes a sentence's number first.")
    return int(number), value
