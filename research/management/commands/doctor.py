import asyncio
import difflib
import shutil
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection

from research.config.configuration import Configuration, load_configuration, lost_secrets
from research.config.settings_file import documented_names
from research.config.tool_servers import all_servers
from research.errors import ResearchError
from research.flow.run import Run
from research.management import base, stage
from research.models import Query
from research.reading.browser.rendering import browser_works
from research.reading.types import ReadingSettings
from research.workers import health

LOW_DISK_BYTES = 500 * 10**6
SHUTDOWN_IS_NEAR = timedelta(days=30)


class Command(stage.Command):
    help = "Tries the models, search, database and workers, and says what to fix."

    def handle(self, *args: Any, **given: Any) -> None:
        self.problems = 0
        self.check_database()
        self.check_names()
        configuration = load_configuration()
        if configuration.lost:
            self.say("FIX", "settings", lost_secrets(configuration.lost))
        self.run_alone(self.check_services, configuration)
        self.check_servers(configuration)
        self.check_workers()
        if self.problems:
            self.stop(f"{self.problems} to fix.", base.FAILED)

    def say(self, state: str, part: str, message: str) -> None:
        self.problems += state == "FIX"
        self.stdout.write(f"{state:<5}{part:<10}{message}")

    def check_database(self) -> None:
        name = connection.settings_dict["NAME"]
        self.say("ok", "database", f"{connection.display_name} ({name}) holds {Query.objects.count():,} queries.")
        if (free := shutil.disk_usage(settings.DATA_DIR).free) < LOW_DISK_BYTES:
            self.say("FIX", "disk", f"Only {free // 10**6} MB are free in {settings.DATA_DIR}. Free some space.")

    def check_names(self) -> None:
        known = documented_names()
        for name in settings.RESEARCH:
            if name.startswith("RESEARCH_") and name not in known:
                guesses = "".join(f" Did you mean {guess}?" for guess in difflib.get_close_matches(name, known, 1))
                self.say("FIX", "settings", f"{name} is not a setting.{guesses}")

    async def check_services(self, run: Run) -> None:
        if not run.has_model:
            advice = "Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server, to have reports written."
            self.say("note", "model", f"None is configured, so answers are evidence briefs. {advice}")
        else:
            try:
                for line in await run.calls.models.check():
                    self.say("ok", "model", line)
                for model, day in (await run.calls.models.shutdowns()).items():
                    state = "FIX" if day - run.today <= SHUTDOWN_IS_NEAR else "note"
                    self.say(state, "model", f"{model} shuts down on {day}. Set RESEARCH_MODEL to another before then.")
            except ResearchError as error:
                self.say("FIX", "model", str(error))
        for name, problem in await run.services.searcher.check():
            self.say("FIX" if problem else "ok", "search", f"{name}: {problem or 'answered.'}")
        await self.check_browser(run.services.reading)

    async def check_browser(self, reading: ReadingSettings) -> None:
        if not reading.browser:
            self.say("note", "browser", "None is set (RESEARCH_BROWSER), so pages that need JavaScript are not read.")
        elif await browser_works(reading):
            self.say("ok", "browser", "It ran a page's script.")
        else:
            advice = "Name a Chromium program that can start its sandbox, or the DevTools address of a running one."
            self.say("FIX", "browser", f"RESEARCH_BROWSER did not run a page's script. {advice}")

    def check_servers(self, configuration: Configuration) -> None:
        try:
            servers = all_servers(configuration)
        except ResearchError as error:
            return self.say("FIX", "mcp", str(error))
        for server in servers:
            from research.tools.connection import check

            try:
                self.say("ok", "mcp", f"{server.name}: {asyncio.run(check(server))}")
            except ResearchError as error:
                self.say("FIX", "mcp", f"{server.name}: {error}")

    def check_workers(self) -> None:
        overview = health.overview()
        load = f"{overview.running} running, {overview.queued} queued"
        if overview.workers:
            self.say("ok", "workers", f"{len(overview.workers)} alive, for {overview.capacity} runs at once; {load}.")
        else:
            advice = "The portal needs one: start `serve` or `worker`. The `research` command does not."
            self.say("FIX" if overview.queued else "note", "workers", f"None is alive; {load}. {advice}")
        self.say(
            "note" if overview.failure_count else "ok", "failures", f"{overview.failure_count} recent runs failed."
        )
        for query in overview.failures[:5]:
            self.say("", "", f"{query.pk}: {query.error}")

    def show(self, event: dict[str, Any]) -> None:
        """The checks report for themselves."""
