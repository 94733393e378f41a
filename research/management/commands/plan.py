from argparse import ArgumentParser
from typing import Any

from research.agents.planner.planning import make_plan
from research.management import arguments, stage
from research.runs.submission import checked_question

STEP_FIELDS = ("id", "title", "queries", "kind", "when", "language", "after")


class Command(stage.Command):
    help = "Prints the plan for a question, without researching it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_question(parser)
        arguments.add_depth(parser)
        parser.add_argument("--json", action="store_true", help="Print JSON.")

    def handle(self, *args: Any, **given: Any) -> None:
        question = checked_question(arguments.question_of(given))
        configuration, _ = arguments.configure(given, self.tell)
        plan = self.run_alone(
            lambda run: make_plan(run, []), configuration, question, depth=given["depth"], language=given["language"]
        )
        if given["json"]:
            steps = [{name: getattr(step, name) for name in STEP_FIELDS} for step in plan.steps]
            self.print_json({"question": question, "title": plan.title, "steps": steps, "reply": plan.reply or None})
            return
        self.stdout.write(plan.reply or plan.title)
        for step in plan.steps:
            self.stdout.write(f"{step.id}. {step.title}" + (f" (after step {step.after})" if step.after else ""))
            for query in step.queries:
                self.stdout.write(f"   search: {query}")
