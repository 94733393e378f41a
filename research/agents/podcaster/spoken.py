"""What a podcast may say, as words that can be read aloud, and the podcast that needs no model."""

import re
from dataclasses import dataclass

from research.citing.citations import clean_line
from research.citing.rewording import claim_of
from research.evidence.repeats import repeats
from research.report.phrases import base_language, phrase
from research.report.report import Line, Report, Script, Sentence, sentences_in
from research.text.languages import is_foreign
from research.text.words import terms

HOSTS = ("Host 1", "Host 2")
SENTENCES_A_TURN = 2

UNSPOKEN = re.compile(
    r"^\W{0,2}(?:host|主持人) ?[12]\W{0,2}[:：]\**"
    # Footnotes, markers and stage directions.
    r"| ?[\[【][^\[\]【】]{0,40}[\]】]| ?[(（*](?:laugh|chuckl|paus|sigh|music|笑|facts? \d)[^()（）*]{0,20}[)）*]"
    # Addresses without a scheme, and e-mail addresses.
    r"| ?(?<![\w.+-])(?:[a-z0-9-]+(?:\.[a-z0-9-]+)*\.(?:com|org|net|edu|gov|io)/"
    r"|[a-z0-9.+-]+@[a-z0-9-]+\.)[!-~]*[a-z0-9/]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Fact:
    text: str
    quotes: tuple[str, ...]
    heading: str
    analysis: bool


def speakable(text: str) -> str:
    return " ".join(UNSPOKEN.sub("", clean_line(UNSPOKEN.sub("", text))).replace(" | ", "; ").split())


def facts_of(report: Report) -> list[Fact]:
    """The supported sentences, each once. A report without sources has none, so there every sentence counts."""
    parts = [
        ("", [*sentences_in(report.summary), *(sentence for point in report.key_points for sentence in point)]),
        *((section.heading, list(sentences_in(section.blocks))) for section in report.sections),
    ]
    facts: list[Fact] = []
    said: list[str] = []
    for heading, sentences in parts:
        for sentence in sentences:
            if sentence.label or (report.has_sources and sentence.verdict != "supported"):
                continue
            fact = as_fact(sentence, heading, report.language)
            words = terms(fact.text, report.language)
            # Cells of one table share most of their words, and still differ.
            if words and (sentence.context or not any(repeats(fact.text, earlier) for earlier in said)):
                facts.append(fact)
                said.append(fact.text)
    return facts


def as_fact(sentence: Sentence, heading: str, language: str) -> Fact:
    text = speakable(claim_of(sentence))
    quotes = tuple(citation.quote for citation in sentence.citations)
    return Fact(ended(text, language), quotes, speakable(heading), sentence.kind == "analysis")


def ended(text: str, language: str) -> str:
    """A voice pauses only at a full stop."""
    if not text or re.search(r"[.!?。！？؟][\"”’»)）]*$", text):
        return text
    return text.rstrip(":;,：；，") + ("。" if base_language(language) in ("zh", "ja") else ".")


def joined(sentences: list[str]) -> str:
    return re.sub(r"(?<=[。！？]) ", "", " ".join(sentences))


def welcome(report: Report) -> str:
    return ended(phrase(report.language, "podcast_intro", title=speakable(report.title)), report.language)


def farewell(report: Report) -> str:
    return phrase(report.language, "podcast_outro" if report.has_sources else "podcast_goodbye")


def read_in_turns(report: Report, facts: list[Fact]) -> Script:
    # A brief may quote any language, and a voice speaks one.
    facts = [fact for fact in facts if not is_foreign(fact.text, report.language)] or facts
    turns, heading = [[welcome(report)]], ""
    for place, fact in enumerate(facts):
        if not place or fact.heading != heading or len(turns[-1]) >= SENTENCES_A_TURN:
            # A brief's headings name no subject.
            announced = fact.heading not in ("", heading) and report.kind != "brief"
            turns.append([ended(fact.heading, report.language)] if announced else [])
        turns[-1].append(fact.text)
        heading = fact.heading
    turns.append([farewell(report)])
    lines = [Line(speaker=HOSTS[place % 2], content=joined(turn)) for place, turn in enumerate(turns)]
    return as_script(report, speakable(report.title), lines)


def as_script(report: Report, title: str, lines: list[Line]) -> Script:
    """A host who speaks twice in a row does so in one line. The warning is ours, so that no model can leave it out."""
    if not report.has_sources:
        lines = [Line(speaker=lines[0].speaker, content=phrase(report.language, "podcast_unsourced")), *lines]
    if report.unread:
        lines = [Line(speaker=lines[0].speaker, content=phrase(report.language, "podcast_unread")), *lines]
    merged: list[Line] = []
    for line in lines:
        if merged and merged[-1].speaker == line.speaker:
            line = Line(speaker=line.speaker, content=joined([merged.pop().content, line.content]))
        merged.append(line)
    return Script(title=title, lines=merged)
