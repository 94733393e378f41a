"""Reads one folder of a Go DeerFlow `data/` folder. A file that is wrong raises a `ResearchError` that names it."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lxml import html as lxml_html

from research.db.storable import storable
from research.errors import ResearchError
from research.publishing.text import printable
from research.reading.parsers.charsets import decode
from research.reading.text import clean, one_line
from research.report.report import Line, Script
from research.runs.submission import checked_question

MAX_FILE_MB = 10
SPOKEN = re.compile(r"\W*(\w[\w .'-]{0,30}?)[*\s]*[:：][*\s]*(.+)")


@dataclass(frozen=True)
class Saved:
    question: str
    time: datetime
    name: str
    logs: list[str]
    # As DeerFlow's model wrote it: not sanitized.
    html: str
    podcast: Script | None


def read_folder(folder: Path) -> Saved:
    metadata = json_in(folder / "metadata.json")
    if not isinstance(metadata, dict):
        raise ResearchError('metadata.json must be an object with "query" and "timestamp".')
    # Go reads these names in any letter case.
    fields = {name.lower(): value for name, value in metadata.items()}
    question = question_of(fields.get("query"))
    return Saved(
        question=question,
        time=time_of(fields.get("timestamp")),
        name=one_line(str(fields.get("dir_name") or folder.name)),
        logs=logs_in(folder / "logs.json"),
        html=text_in(folder / "report.html"),
        podcast=podcast_in(folder / "podcast.txt", question),
    )


def text_in(path: Path) -> str:
    try:
        if not path.is_file():
            raise ResearchError(f"{path.name} is missing.")
        if path.stat().st_size > MAX_FILE_MB * 2**20:
            raise ResearchError(f"{path.name} is larger than the limit of {MAX_FILE_MB} MB.")
        return decode(path.read_bytes())
    except OSError as error:
        raise ResearchError(f"{path.name} cannot be opened: {error.strerror}.") from error


def json_in(path: Path) -> Any:
    try:
        return json.loads(text_in(path))
    except (ValueError, RecursionError) as error:
        raise ResearchError(f"{path.name} is not valid JSON: {error}.") from error


def question_of(value: Any) -> str:
    if not isinstance(value, str):
        raise ResearchError('metadata.json has no "query" as text.')
    return checked_question(value)


def time_of(value: Any) -> datetime:
    try:
        time = datetime.fromisoformat(value.strip().upper())
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (AttributeError, ValueError, OverflowError) as error:
        message = f'The "timestamp" in metadata.json is {str(value)[:60]!r}. Write it like 2025-12-01T09:30:00+08:00.'
        raise ResearchError(message) from error


def logs_in(path: Path) -> list[str]:
    logs = json_in(path) if path.exists() else None
    if logs is not None and not (isinstance(logs, list) and all(isinstance(line, str | None) for line in logs)):
        raise ResearchError("logs.json must be a list of strings, or null.")
    return [clean(line) for line in logs or [] if line]


def podcast_in(path: Path, question: str) -> Script | None:
    if not path.exists():
        return None
    page = lxml_html.document_fromstring(f"<html><body>{printable(text_in(path))}")
    holder = page.get_element_by_id("podcastJsonData", None)
    if holder is None:
        lines = [line_of(line) for line in map(one_line, page.text_content().split("\n")) if line]
        return Script(title=question, lines=lines) if lines else None
    try:
        fields = storable(json.loads(holder.text_content()))
        script = Script(title=fields.get("title") or question, lines=fields.get("lines") or [])
    except (ValueError, RecursionError, AttributeError) as error:
        raise ResearchError("The script in podcast.txt is damaged. Mend or remove that file.") from error
    return script if script.lines else None


def line_of(text: str) -> Line:
    spoken = SPOKEN.fullmatch(text)
    if spoken and not spoken[2].startswith("//"):
        return Line(speaker=spoken[1], content=spoken[2])
    return Line(speaker="Host 1", content=text)
