"""A run's events as a live view, for a terminal."""

import time
from collections import Counter, defaultdict
from typing import Any, Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from research.management.progress import as_line, spending, verdicts

MARKS = {"pending": ("·", "dim"), "done": ("✓", "green"), "failed": ("✗", "red"), "skipped": ("–", "dim")}


class Dashboard:
    def __init__(self) -> None:
        self.began = time.monotonic()
        self.phases: dict[str, int | None] = {}
        # The plan's steps and the report's sections, under the phase that they belong to.
        self.rows: dict[str, dict[str, Any]] = {}
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.usage = spending(0, 0, 0)
        self.latest = ""
        self.spinner = Spinner("dots", style="green")
        self.live = Live(console=Console(stderr=True), get_renderable=self.render, redirect_stdout=False)

    def __enter__(self) -> Self:
        self.live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.latest = ""
        self.live.stop()

    def __call__(self, event: dict[str, Any]) -> None:
        self.latest = as_line(event).partition("\n")[0] or self.latest
        match event:
            case {"type": "workflow:phase:start" | "workflow:phase:end", "phase": phase}:
                self.phases[phase] = event.get("durationMs")
            case {"type": "plan", "steps": steps}:
                others = {key: row for key, row in self.rows.items() if not key.startswith("step")}
                self.rows = {f"step {step['id']}": {**step, "phase": "Research"} for step in steps} | others
            case {"type": "plan:step", "id": id, "status": status} if f"step {id}" in self.rows:
                self.rows[f"step {id}"]["status"] = status
            case {"type": "search:done" | "source", "step": id}:
                self.counts[f"step {id}"][event.get("status", "searched")] += 1
            case {"type": "outline", "sections": sections}:
                for section in [*sections, {"id": "summary", "heading": "Summary"}]:
                    row = {"title": section["heading"], "status": "pending", "phase": "Write"}
                    self.rows.setdefault(f"section {section['id']}", row)
            case {"type": "draft", "section": id} if f"section {id}" in self.rows:
                self.rows[f"section {id}"]["status"] = "running"
            case {"type": "check", "section": id} if f"section {id}" in self.rows:
                self.rows[f"section {id}"] |= {"status": "done", "note": verdicts(event)}
            case {"type": "usage"}:
                self.usage = spending(event["calls"], event["tokens"], event["costUsd"])
            case {"type": "notice", "message": message}:
                self.live.console.print(Text(f"Note: {message}", style="yellow"))

    def render(self) -> RenderableType:
        # This runs on the display's own thread, so it works on copies.
        table = Table.grid(padding=(0, 1))
        for phase, milliseconds in list(self.phases.items()):
            took = "" if milliseconds is None else f"{milliseconds / 1000:.1f} s"
            table.add_row(self.mark("done" if took else "running"), Text(phase, style="bold"), Text(took, style="dim"))
            for key, row in list(self.rows.items()):
                if row["phase"] == phase:
                    counts = ", ".join(f"{count} {name}" for name, count in list(self.counts[key].items()))
                    line = Table.grid(padding=(0, 1))
                    line.add_row(self.mark(row["status"]), Text(row["title"], no_wrap=True, overflow="ellipsis"))
                    table.add_row("", line, Text(row.get("note", counts), style="dim", no_wrap=True))
        footer = f"{time.monotonic() - self.began:.0f} s, {self.usage}. {self.latest}"
        return Group(table, Text(footer, style="dim", no_wrap=True, overflow="ellipsis"))

    def mark(self, status: str) -> RenderableType:
        return Text(*MARKS[status]) if status in MARKS else self.spinner
