from argparse import ArgumentParser
from typing import Any

from research.agents.gathering import search
from research.agents.plans import PlanStep
from research.management import arguments, base, stage
from research.runs.submit import checked_question


class Command(stage.Command):
    help = "Searches once, and prints the results."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_question(parser)
        parser.add_argument("--kind", choices=["web", "news", "papers"], default="web", help="Default: web.")
        parser.add_argument("--json", action="store_true", help="Print JSON.")
        arguments.add_filters(parser)

    def handle(self, *args: Any, **given: Any) -> None:
        query = checked_question(arguments.question_of(given))
        configuration, file = arguments.configure(given, self.tell)
        step = PlanStep("1", query, [query], given["kind"])
        options = {"language": given["language"], **arguments.search_options(given, file)}
        searched = self.run_alone(lambda run: search(run, step, query), configuration, query, **options)
        if searched.error:
            self.stop(searched.error, base.FAILED)
        if given["json"]:
            results = [hit.model_dump(mode="json", exclude={"text"}) for hit in searched.hits]
            self.print_json(
                {"query": query, "results": results, "providers": searched.providers, "notices": searched.notices}
            )
            return
        for number, hit in enumerate(searched.hits, 1):
            self.stdout.write(f"{number}. {hit.title} ({hit.published or 'undated'})\n   {hit.url}\n   {hit.snippet}")
        if not searched.hits:
            self.tell("The search worked, and found nothing.")
