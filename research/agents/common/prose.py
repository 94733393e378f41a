"""From a model's Markdown to a part's blocks."""

import re
from dataclasses import dataclass, field

from research.agents.common.drafts import Part, streamer
from research.agents.common.plans import heading
from research.agents.common.prompting import Shelf, tokens_for
from research.citing.citations import parse_blocks
from research.flow.calls import Request, Tolerate
from research.flow.run import Run
from research.flow.task import Task
from research.llm.types import Prompt, Reply, UnusableReply
from research.messages import msg
from research.reading.text import clean
from research.report.blocks import claims_in
from research.report.report import Block, Subheading, sentences_in
from research.text.languages import is_foreign, language_name

MISSING = re.compile(r"^[\s*>-]*MISSING\**\s*[:：]\**(.*)$", re.MULTILINE)
NOTHING = re.compile(r"\W*NOTHING\W*", re.IGNORECASE)
JSON_REPLY = re.compile(r"""\s*(?:```json|\{\s*["}]|\[\s*[{"])""")
ECHOED_TAG = re.compile(r"^\s*</?sources>", re.MULTILINE)
ECHOED_SOURCES = re.compile(r"^Source: .*\n(?:(?:At|Under): .*\n)*\[p\d+\] ", re.MULTILINE)
MOST_GAPS = 6
# In characters. It may name every file that is silent on something.
LONGEST_GAP = 8000


@dataclass
class Prose:
    blocks: list[Block] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    # The model itself named a passage. Otherwise code found the citations, by likeness.
    marked: bool = False


async def write_prose(
    run: Run, key: str, part: Part, shelf: Shelf, prompt: Prompt, tolerate: Tolerate = "nothing"
) -> Prose:
    """Raises `UnusableReply` when the text is still of no use after one repair."""
    repaired = False

    def parse(reply: Reply) -> Prose:
        nonlocal repaired
        first, repaired = not repaired, True
        prose = read_reply(run, part, shelf, reply)
        if is_foreign(" ".join(claim.text for claim in claims_in(prose.blocks)), run.language):
            if first:
                raise UnusableReply(msg("It must be written in %(language)s.", language=language_name(run.language)))
            run.progress.notice(
                msg("The model did not write all of the report in %(language)s.", language=language_name(run.language))
            )
        if reply.cut_short:
            cause = msg(
                "The model's text for “%(heading)s” was cut short, so only its whole sentences were kept.",
                heading=part.heading,
            )
            run.progress.fall_short("short_cut", cause, title=part.heading)
        return prose

    request = Request(
        key, "reporter", prompt, tokens_for(part.words), tolerate=tolerate, on_text=streamer(run.progress, part)
    )
    return await run.calls.ask(request, parse)


def read_reply(task: Task, part: Part, shelf: Shelf, reply: Reply) -> Prose:
    text = ECHOED_TAG.sub("", clean(reply.text))
    if JSON_REPLY.match(text):
        raise UnusableReply(msg("It must be sentences in Markdown, not JSON."))
    if ECHOED_SOURCES.search(text):
        raise UnusableReply(msg("It must be your own sentences that answer the question, not a copy of the sources."))
    gaps = (heading(line, LONGEST_GAP) for line in MISSING.findall(text))
    missing = list(dict.fromkeys(filter(None, gaps)))[:MOST_GAPS]
    text = MISSING.sub("", text)
    if NOTHING.fullmatch(text) or (missing and not text.strip()):
        return Prose([], missing)
    blocks = parse_blocks(text, shelf.by_id, task.language, cut_short=reply.cut_short)
    if not claims_in(blocks):
        raise UnusableReply(msg("It has no whole sentence."))
    # Models repeat the heading that they were given, however they are asked not to.
    if isinstance(blocks[0], Subheading) and sum(isinstance(block, Subheading) for block in blocks) == 1:
        del blocks[0]
    blocks = [block for block in blocks if block != Subheading(text=part.heading)]
    lend_premises(blocks)
    return Prose(blocks, missing, marked=not shelf.by_id.keys().isdisjoint(re.findall(r"p\d+", text.lower())))


def lend_premises(blocks: list[Block]) -> None:
    """A conclusion that names no premises is taken to rest on the cited sentence before it, and is checked so.

    One that opens the text rests on the first that follows.
    """
    premises = next((sentence.citations for sentence in sentences_in(blocks) if sentence.citations), [])
    for sentence in sentences_in(blocks):
        if sentence.citations:
            premises = sentence.citations
        elif sentence.kind == "analysis" and sentence.verdict != "unsupported":
            sentence.citations = list(premises)
