from argparse import ArgumentParser
from typing import Any

from research.agents.common.plans import PlanStep
from research.agents.researcher.gathering import Searched, read, search
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.management import arguments, base, stage
from research.runs.submission import checked_question
from research.search.filters import allows_page
from research.search.types import Hit


async def search_strictly(run: Run, step: PlanStep) -> Searched:
    """A snippet is too short to judge words or age by, so pages are read for that, as they are in research."""
    searched, filters = await search(run, step, step.title), run.options.filters

    async def passes(hit: Hit) -> bool:
        if not (filters.include or filters.exclude or (filters.when and not hit.published)):
            return True
        source = await read(run, hit)
        if source.status == "failed":
            return not allows_page(filters, hit.title, hit.snippet, hit.published, run.today)
        hit.published = hit.published or source.content.published
        return source.status == "read"

    passed = results(await parallel(map(passes, searched.hits)))
    searched.hits = [hit for hit, kept in zip(searched.hits, passed, strict=True) if kept]
    return searched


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
        searched = self.run_alone(lambda run: search_strictly(run, step), configuration, query, **options)
        if searched.error:
            self.stop(f"The search failed. {searched.error}", base.FAILED)
        if given["json"]:
            found = [hit.model_dump(mode="json", exclude={"text"}) for hit in searched.hits]
            self.print_json(
                {"query": query, "results": found, "providers": searched.providers, "notices": searched.notices}
            )
            return
        for number, hit in enumerate(searched.hits, 1):
            self.stdout.write(f"{number}. {hit.title} ({hit.published or 'undated'})\n   {hit.url}\n   {hit.snippet}")
        if not searched.hits:
            self.tell("The search worked, and found nothing.")
