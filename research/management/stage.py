"""The base of commands that run one stage alone."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from typing import Any, TypeVar

from research.config.configuration import Configuration
from research.flow.options import Options
from research.flow.run import Run
from research.management import base
from research.management.progress import as_line
from research.runs.submission import checked_filters
from research.text.languages import clean_language
from research.workers.stages import run_stage

T = TypeVar("T")


class Command(base.Command):
    def run_alone(
        self, stage: Callable[[Run], Awaitable[T]], configuration: Configuration, question: str = "", **chosen: Any
    ) -> T:
        options = Options(web=True, **chosen)
        language = options.language and clean_language(options.language)
        options = options.model_copy(update={"language": language, "filters": checked_filters(options.filters)})
        # An installed search provider may print.
        with redirect_stdout(sys.stderr):
            return run_stage(stage, question, options, configuration, self.show)

    def show(self, event: dict[str, Any]) -> None:
        if event["type"] in ("log", "notice"):
            self.tell(as_line(event))
