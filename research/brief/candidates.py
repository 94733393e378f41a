"""Rates the sentences of the best passages: how well would each answer the question?"""

import re
from dataclasses import dataclass

from research.brief.matches import Find
from research.brief.quotes import Quote
from research.brief.sides import is_of_other_day
from research.brief.trails import Trails
from research.evidence.passages import TITLE_JOINT, is_row
from research.evidence.rows import compares_rows, named_cells
from research.text.codes import Code, codes, neighbours

_PASSAGES = 40
# Beside the best passage, the merit that another needs to be quoted at all.
QUOTABLE = 0.5
_REFERS_TO_FIGURE = re.compile(r"(?:Table|Figure|Tabelle|Abbildung|La (?:tabla|figura)) \d|[图表] ?\d")
_SPEECH = re.compile(r"""^["“„«]|: ["“„«]|,["”] """)


@dataclass(frozen=True)
class Candidate:
    quote: Quote
    find: Find
    words: frozenset[str]
    # The question's terms that the sentence has, or can be taken to be about.
    covered: frozenset[str]
    fit: float
    # Whether it has no more to do with the question than any other sentence under its title.
    idle: bool
    # Whether it is a row with a cell that the question names.
    named_row: bool

    @property
    def source(self) -> str:
        return self.quote.passage.source


def candidates(trails: Trails) -> list[Candidate]:
    finds = [find for find in trails.finds[:_PASSAGES] if find.merit >= QUOTABLE]
    finds = [find for find in finds if not is_of_other_day(find.passage, trails.question)]
    rated = [_rate(quote, find, finds, trails) for find in finds for quote in trails.quotes(find.passage)]
    if asked := codes(trails.question.text):
        exact = {code for code in asked if any(code.is_in(_in_place(one.quote)) for one in rated)}
        rated = [one for one in rated if not _is_of_neighbours(_in_place(one.quote), asked, exact)]
    rated = [one for one in rated if not _is_figure_of_another(one, rated, trails)]
    # Once a row is named, the others are about something else, however many column heads they share with it.
    named = {one.source for one in rated if one.named_row}
    # Which row has the most is a matter of arithmetic, and any row quoted would pass for the answer.
    if compares_rows(trails.question.text):
        rated = [one for one in rated if one.named_row or not _is_figures(one.quote.text)]
    return [
        one for one in rated if one.fit and (one.named_row or one.source not in named or not is_row(one.quote.text))
    ]


def _is_figure_of_another(one: Candidate, rated: list[Candidate], trails: Trails) -> bool:
    """The printer's warranty is not the laptop's, though a sentence beside it speaks of laptops."""
    question, passage = trails.question, one.quote.passage
    if not (passage.in_file and question.wants_figure and question.is_answered_by(one.quote.text)):
        return False
    beside = (other for other in rated if other.quote.passage == passage and other.covered.isdisjoint(one.covered))
    return any(trails.share(other.covered) > trails.share(one.covered) for other in beside)


def _in_place(quote: Quote) -> str:
    return "\n".join([quote.passage.title, *(part.text for part in quote.with_context())])


def _is_of_neighbours(text: str, asked: tuple[Code, ...], exact: set[Code]) -> bool:
    """A code that is nowhere `exact` may be that of a family, whose members are then asked about."""
    others = ((code, other) for code in asked for other in neighbours(code, text))
    unwanted = [code in exact or not code.is_family_of(other) for code, other in others]
    return bool(unwanted) and all(unwanted) and not any(code.is_in(text) for code in asked)


def _is_figures(text: str) -> bool:
    return is_row(text) and bool(re.search(r": [\d.,]+(?: \||$)", text))


def _rate(quote: Quote, find: Find, finds: list[Find], trails: Trails) -> Candidate:
    question, words = trails.question, trails.words(quote.text)
    own = trails.covered(quote.text)
    implied = trails.implied(find.passage) | trails.covered(quote.antecedent.text if quote.antecedent else "")
    # What the title says is true of every sentence below it, so it does little to tell them apart.
    fit = trails.share(own - implied) + 0.5 * trails.share(own & implied) + 0.3 * trails.share(implied - own)
    fit -= 0.6 * trails.share((own - implied).intersection(question.minor_terms))
    heading = trails.covered(find.passage.title.partition(TITLE_JOINT)[2])
    fit += 0.5 * trails.share(heading if trails.opens_section(quote) else heading & own)
    led = [other.together for other in finds if other.partner is find and other.is_bridged_by(words)]
    fit += 0.15 * max(led, default=0)
    if find.partner and find.together > find.alone:
        fit += 0.5 * trails.share(own - find.partner.covered) + 0.1 * find.is_bridged_by(words)
    introduces = trails.introduces(quote) and bool(find.named or find.bridge)
    fit += 0.15 * introduces
    named_row = bool(named_cells(quote.text, question.terms, trails.language))
    fit = (fit + 0.1) * _form(quote, words, trails, named_row=named_row) if fit else 0
    says_more = not (own - implied).isdisjoint(question.terms) or bool(led) or introduces
    idle = not (says_more or question.is_answered_by(quote.text) or question.is_defined_by(quote.text))
    return Candidate(quote, find, words, own | implied, fit, idle, named_row)


def _form(quote: Quote, words: frozenset[str], trails: Trails, *, named_row: bool) -> float:
    """More for the kind of answer asked for. Less for saying little beyond the question, and for length."""
    question, text = trails.question, quote.text
    form = (2 if question.is_open else 1.5) if question.is_answered_by(text) else 1.0
    if is_row(text):
        form *= 1.2 if named_row else 0.4 if question.is_open else 1 if question.answer else 0.8
    elif question.wants_name:
        form *= 1 + 0.12 * min(len(trails.new_names(text)), 3)
    if question.is_defined_by(text):
        form *= 1.6
    if question.is_listed_by(text):
        form *= 1.6
    if question.is_open:
        # A text says what matters first, and in its own voice.
        form *= (1 + 0.3 * 600 / (600 + quote.start)) * (0.7 if _SPEECH.search(text) else 1)
    if _REFERS_TO_FIGURE.match(text):
        form *= 0.5
    form *= min(1, 0.6 + 0.1 * len(words.difference(question.terms)))
    length: float = min(1, 350 / len(text)) ** 0.3
    return form * length * (0.9 if quote.antecedent else 1)
