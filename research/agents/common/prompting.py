"""Builds prompts from the files in each role's prompts/, packed to the room that a model has."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.scoring import site_kind
from research.evidence.sources import Passage, Source
from research.flow.run import Run
from research.flow.task import Task
from research.llm.replies import shorten
from research.llm.tokens import estimate_messages
from research.llm.types import Message, Prompt
from research.report.report import Sentence
from research.search.addresses import domain
from research.text.languages import language_name

PACKAGE = Path(__file__).parents[2]
LOADER = FileSystemLoader([*PACKAGE.glob("agents/*/prompts"), PACKAGE / "workflows" / "prompts"])
# Tasks whose replies never become a search, or only through `files.safe_query`.
NEVER_SEARCHED = {"outline", "section", "summary", "row", "code", "judge", "patch", "review", "revise"}
# The question may take this share of a prompt, so that a long one leaves room for evidence in a small window.
QUESTION_SHARE = 0.35
# Text from outside must not be able to close its wrapper or pose as another passage.
IMPOSTORS = re.compile(r"\[(?=p\d+\])|<(?=/?(?:sources|results|draft)>)", re.IGNORECASE)

environment = Environment(
    loader=LOADER,
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
environment.filters["tojson_text"] = lambda value: json.dumps(value, ensure_ascii=False)


class Shelf:
    """The passages that one prompt shows, most important first, under ids that hold for that prompt."""

    def __init__(self, run: Run, passages: Iterable[Passage] | dict[str, Passage], *, as_written: bool = False) -> None:
        """`as_written` shows each source's passages in its own order, so that "she" and "the car" can be followed."""
        self.run, self.as_written = run, as_written
        if not isinstance(passages, dict):
            passages = {f"p{number}": passage for number, passage in enumerate(dict.fromkeys(passages), 1)}
        self.by_id: dict[str, Passage] = passages
        self.ids = {(passage.source, passage.start): id for id, passage in self.by_id.items()}

    def pick(self, ids: Iterable[str | int]) -> list[Passage]:
        """Ids as a model gives them ("p3", "[P3]", 3). Unknown ones are dropped."""
        named = (f"p{number}" for id in ids for number in re.findall(r"\d+", str(id)))
        return [self.by_id[id] for id in dict.fromkeys(named) if id in self.by_id]

    def marked(self, sentence: Sentence) -> str:
        """A sentence as a model would have written it."""
        ids = (self.ids.get((citation.source, citation.start)) for citation in sentence.citations)
        marks = "".join(f"[{id}]" for id in [*ids, "analysis" * (sentence.kind == "analysis")] if id)
        return f"{as_data(f'{sentence.context}: ' * bool(sentence.context) + sentence.text)} {marks}".strip()

    def show(self, count: int) -> str:
        groups: dict[str, list[str]] = {}
        for id, passage in list(self.by_id.items())[:count]:
            groups.setdefault(passage.source, []).append(id)
        shown = ["\n".join([self.describe(self.run.sources[key]), *self.lines(own)]) for key, own in groups.items()]
        return "<sources>\n" + "\n\n".join(shown) + "\n</sources>" if shown else ""

    def lines(self, ids: list[str]) -> Iterator[str]:
        if self.as_written:
            ids = sorted(ids, key=lambda id: self.by_id[id].start)
        under = ""
        for id in ids:
            passage = self.by_id[id]
            if (heading := passage.title.partition(TITLE_JOINT)[2]) != under:
                under = heading
                yield f"Under: {as_data(heading) or '(no heading)'}"
            text = passage.text.replace("\n", " ¶ ") if is_row(passage.text) else passage.text
            yield f"[{id}] {as_data(text)}"

    def describe(self, source: Source) -> str:
        if source.kind == "calculation":
            return f"Source: {as_data(source.title)} (our own calculation)"
        origin = [domain(source.url), site_kind(source.url, self.run.question)] if source.url else ["the user's file"]
        facts = [*filter(None, origin), str(source.content.published or "undated")]
        return f"Source: {as_data(source.title)[:200]} ({', '.join(facts)})"


def prompt(task: Task, name: str, shelf: Shelf | None = None, items: Sequence[Any] = (), **values: Any) -> Prompt:
    """When room is short, the last of the shelf's passages and of `items` are left out, in equal shares."""
    system, user = templates(name)
    values = {
        "today": task.today,
        "language": language_name(task.language),
        "code": task.language,
        "quick": task.options.depth == "quick",
        "template": task.options.template,
        **values,
    }
    passages = len(shelf.by_id) if shelf else 0
    most = max(passages, len(items), 1)

    @cache
    def render(kept: int, question: str) -> list[Message]:
        sources = shelf.show(-(-passages * kept // most)) if shelf else ""
        shown = {"sources": sources, "items": items[: -(-len(items) * kept // most)], "question": question}
        return [
            {"role": "system", "content": system.render(values | shown).strip()},
            {"role": "user", "content": user.render(values | shown).strip()},
        ]

    def build(room: int) -> list[Message]:
        question = shorten(whole_question(task, may_be_searched=name not in NEVER_SEARCHED), int(room * QUESTION_SHARE))
        kept = most
        while kept > 1 and (size := estimate_messages(render(kept, question))) > room:
            kept = max(1, min(kept - 1, kept * max(room, 0) // size + 1))
        return render(kept, question)

    return build


@cache
def templates(task: str) -> tuple[Template, Template]:
    """A prompt's file holds the system message, a line of three dashes, and the user's message."""
    system, user = LOADER.get_source(environment, f"{task}.md")[0].split("\n---\n")
    return environment.from_string(system), environment.from_string(user)


def whole_question(task: Task, *, may_be_searched: bool = False) -> str:
    earlier = task.earlier
    hidden = earlier and earlier.private and task.options.guards_searches and may_be_searched
    context = [f"(It follows up: {earlier.question})"] if earlier and earlier.question and not hidden else []
    return "\n".join([task.question, *task.remarks, *context])


def as_data(text: str) -> str:
    return IMPOSTORS.sub("(", " ".join(text.split()))


def length(task: Task, words: int) -> str:
    return f"{words * 8 // 5} characters" if task.language[:2] in ("zh", "ja") else f"{words} words"


def tokens_for(words: int) -> int:
    """Generous, since markers take tokens, tokenizers differ, and a reply that is cut short makes a report partial."""
    return words * 4 + 200
