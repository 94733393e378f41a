from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings

from research.config.configuration import load_configuration
from research.errors import ResearchError, SettingsError
from research.llm.types import UnusableReply
from research.management import stage, workflow_options
from research.runs.submission import checked_question


class Command(stage.Command):
    help = "Has the model write a workflow module, checks it without running it, and prints it for review."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="+", metavar="DESCRIPTION", help="What it should do, in quotes.")
        workflow_options.add_agent(parser, "The coding agent that writes it. It may read this folder.")

    def handle(self, *args: Any, **given: Any) -> None:
        from research.workflows.authoring import draft_workflow

        if not (description := " ".join(given["words"]).strip()):
            raise SettingsError("The description is empty. Say what the workflow should do.")
        configuration = load_configuration()
        if not ((agent := given["agent"]) or configuration.model.configured):
            raise SettingsError("This needs a model. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server.")
        page = (settings.ASSETS_DIR / "docs" / "workflows.md").read_text(encoding="utf-8")
        try:
            draft = partial(draft_workflow, page=page)
            drafted = self.run_alone(draft, configuration, checked_question(description), agent=agent)
        except UnusableReply as problem:
            other = "try another agent" if agent else "set RESEARCH_MODEL_CODER to a stronger model"
            advice = f"Describe it more simply, or {other}."
            raise ResearchError(f"The model wrote no usable module. {problem} {advice}") from problem
        self.stdout.write(drafted.source)
        for warning in drafted.warnings:
            self.tell(f"Warning: {warning}")
        self.tell("It has not been run. Read it, save it, and use `deertrail research --workflow FILE`.")
