"""Builds prompts from the files in each role's prompts/, packed to the room that a model has."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from research.agents.common.privacy import hides_earlier_question
from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.scoring import site_kind
from research.evidence.sources import Passage, Source
from research.flow.calls import Showing
from research.flow.options import Depth
from research.flow.run import Run
from research.flow.task import Task
from research.llm.fitting import REASONING_HEADROOM, USABLE
from research.llm.replies import shorten
from research.llm.tokens import estimate_messages, estimate_tokens
from research.llm.types import Message, Prompt, Role
from research.reading.types import Paper
from research.report.places import part_at, worded
from research.report.report import Sentence
from research.search.addresses import domain
from research.text.languages import language_name

PACKAGE = Path(__file__).parents[2]
LOADER = FileSystemLoader([*PACKAGE.glob("agents/*/prompts"), PACKAGE / "workflows" / "prompts"])
# Tasks whose replies never become a search, or only through `privacy.safe_query`.
NEVER_SEARCHED = {
    "sweep",
    "cells",
    "outline",
    "section",
    "summary",
    "row",
    "code",
    "judge",
    "patch",
    "review",
    "revise",
}
# The question may take this share of a prompt, so that a long one leaves room for evidence in a small window.
QUESTION_SHARE = 0.35
EARLIER_QUESTION_TOKENS = 500
# Text from outside must not be able to close its wrapper or pose as another passage.
IMPOSTORS = re.compile(r"\[(?=p\d+\])|<(?=/?(?:sources|results|draft)>)", re.IGNORECASE)
# Only such a question needs pages and slides shown. Otherwise a model would put their numbers into its sentences.
NAMES_PLACE = re.compile(r"(?i)\b(?:pages?|slides?|seiten?|folien?|p[aá]ginas?|diapositiv\w+)\b|\bpp?\. ?\d|页|幻灯片")
PASSAGE_LINE = re.compile(r"^\[(p\d+)\] ", re.MULTILINE)
# In tokens: a passage's id, the lines that name a source, and a prompt's own words.
ID_TOKENS, SOURCE_TOKENS, INSTRUCTIONS = 6, 20, 700
MANY_PASSAGES = 20_000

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
        # How many of them the model was shown, once it has answered.
        self.shown = 0

    def note_shown(self, messages: list[Message]) -> None:
        ids = {id for message in messages for id in PASSAGE_LINE.findall(message["content"])} & self.by_id.keys()
        self.shown = len(ids)
        self.run.sources.seen.update(self.by_id[id] for id in ids)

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
        under, at, shows_places = "", "", NAMES_PLACE.search(self.run.question)
        for id in ids:
            passage = self.by_id[id]
            if shows_places:
                before, at = at, worded([part_at(self.run.sources[passage.source].content, passage.start)], "en")
                yield from [f"At: {as_data(at)}"] if at and at != before else []
            if (heading := passage.title.partition(TITLE_JOINT)[2]) != under:
                under = heading
                yield f"Under: {as_data(heading) or '(no heading)'}"
            has_lines = is_row(passage.text) or self.run.sources[passage.source].kind == "calculation"
            text = passage.text.replace("\n", " ¶ ") if has_lines else passage.text
            yield f"[{id}] {as_data(text)}"

    def describe(self, source: Source) -> str:
        if source.kind == "calculation":
            return f"Source: {as_data(source.title)} (our own calculation)"
        own = "the user's file" if source.kind == "file" else "from a connected server"
        origin = [domain(source.url), site_kind(source.url, self.run.question)] if source.url else [own]
        paper = source.content.paper or Paper()
        origin += [as_data(paper.venue)[:100], "abstract only" * paper.abstract_only]
        facts = [*filter(None, origin), str(source.content.published or paper.year or "undated")]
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

    return Showing(build, shelf.note_shown) if shelf else build


def size_of(passages: Sequence[Passage]) -> int:
    """The tokens that passages take in a prompt. Of far more than any prompt holds, a sample tells."""
    if len(passages) > MANY_PASSAGES:
        sample = passages[:: len(passages) // 1000]
        return size_of(sample) * sum(one.end - one.start for one in passages) // sum(len(one.text) for one in sample)
    titles = dict.fromkeys(passage.title for passage in passages)
    headings = (title.partition(TITLE_JOINT)[2] for title in titles)
    sources = {passage.source: passage.title for passage in passages if not passage.start}
    text = "".join([*headings, *sources.values(), *(passage.text for passage in passages)])
    return estimate_tokens(text) + ID_TOKENS * (len(passages) + len(titles)) + SOURCE_TOKENS * len(sources)


async def room_for(run: Run, role: Role) -> int:
    return room_in(await run.calls.window(role), role, run.depth, run.question)


def room_in(window: int, role: Role, depth: Depth, question: str = "") -> int:
    """The tokens of passages that one prompt can hold, with room left for the reply."""
    for_reply = min(window // 3, REASONING_HEADROOM + tokens_for(depth.words if role == "reporter" else 500))
    room = int(window * USABLE) - for_reply - INSTRUCTIONS
    return max(window // 8, room - min(estimate_tokens(question), int(room * QUESTION_SHARE)))


@cache
def templates(task: str) -> tuple[Template, Template]:
    """A prompt's file holds the system message, a line of three dashes, and the user's message."""
    system, user = LOADER.get_source(environment, f"{task}.md")[0].split("\n---\n")
    return environment.from_string(system), environment.from_string(user)


def warm_up() -> None:
    for name in LOADER.list_templates():
        if name.startswith("_"):
            environment.get_template(name)
        else:
            templates(name.removesuffix(".md"))


def whole_question(task: Task, *, may_be_searched: bool = False) -> str:
    earlier = task.earlier
    hidden = may_be_searched and hides_earlier_question(task)
    # The last question alone may not name the subject: "And a new wheel?" after "What about a service?"
    chain = [*earlier.before, earlier.question] if earlier and earlier.question and not hidden else []
    asked = " Then: ".join(shorten(question, EARLIER_QUESTION_TOKENS) for question in chain if question)
    return "\n".join([task.question, *task.remarks, *[f"(It follows up: {asked})"] * bool(asked)])


def as_data(text: str) -> str:
    return IMPOSTORS.sub("(", " ".join(text.split()))


def length(task: Task, words: int) -> str:
    return f"{words * 8 // 5} characters" if task.language[:2] in ("zh", "ja") else f"{words} words"


def tokens_for(words: int) -> int:
    """Generous, since markers take tokens, tokenizers differ, and a reply that is cut short makes a report partial."""
    return words * 4 + 200
