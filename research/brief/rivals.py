"""Finds the sources that answer a question with different figures. In doubt it finds none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from research.brief.quotes import Quote, quotes
from research.checks.quantities import Fit, figure_fit
from research.checks.statement import Statement, is_quantity
from research.evidence.retrieval.question import ASKS_PRICE, Question
from research.evidence.retrieval.ranking import spelling, spelt
from research.evidence.sources import Passage
from research.text.names import names
from research.text.quantities.digits import Figure
from research.text.quantities.units import CURRENCIES, Unit, units_named
from research.text.words import terms

# Figures this close are one figure, rounded differently.
_TOLERANCE = 0.02


@dataclass(frozen=True)
class Answer:
    """A sentence that, with its title, has all of the question's words, and one figure of the kind asked for."""

    quote: Quote
    language: str
    figure: Figure
    # What it is about. "Acme Pro" is not "Acme Basic", and the count of 2010 is not that of 2020.
    subject: frozenset[str]
    years: frozenset[float]

    def is_comparable(self, other: "Answer", *, across_years: bool) -> bool:
        same_time = across_years or self.years == other.years
        return same_time and self.subject == other.subject and _measure(self.figure) == _measure(other.figure)

    def agrees_with(self, other: "Answer") -> bool:
        mine, theirs = _amount(self.figure), _amount(other.figure)
        if self.figure.form != "year" and abs(mine - theirs) <= _TOLERANCE * max(mine, theirs):
            return True
        return self.is_stated_in(other.figure.text) or other.is_stated_in(self.figure.text)

    def is_stated_in(self, text: str) -> bool:
        mine = [Statement(self.figure.text, self.language, claim=True)]
        stated = Statement(text, self.language, claim=True).quantities
        return any(figure_fit(figure, mine) >= Fit.ROUNDED for figure in stated)


def answers(question: Question, passages: Sequence[Passage]) -> Iterator[Answer]:
    if not question.wants_figure or question.compared:
        return
    language = question.language
    # A price is known by its currency, whatever word a page has for it.
    wanted = set(question.terms).difference(terms(" ".join(ASKS_PRICE.findall(question.text)), language))
    if len(wanted) < (1 if question.wants_figure == "price" else 2):
        return
    for passage in passages:
        # Under the title "Acme pricing", "the Pro plan" is Acme's.
        needed = wanted - question.anchors.intersection(spelt(passage.title, language).split())
        if all(f" {term} " in spelling(passage, language) for term in needed):
            for quote in quotes(passage, language):
                held = wanted.intersection(terms(quote.text, language))
                is_named = not question.anchors or held & question.anchors
                if needed <= held and is_named and not quote.antecedent and (answer := _read(quote, question)):
                    yield answer


def rivals(first: Answer, found: Sequence[Answer], *, across_years: bool) -> list[Answer]:
    """The comparable answers, `first` among them, one for each source.

    A source with several figures is listing cases, such as plans or years, and is no witness for any one of them.
    """
    by_source: dict[str, list[Answer]] = {first.quote.passage.source: [first]}
    for answer in found:
        if first.is_comparable(answer, across_years=across_years):
            by_source.setdefault(answer.quote.passage.source, []).append(answer)
    return [own[0] for own in by_source.values() if all(own[0].agrees_with(other) for other in own[1:])]


def _read(quote: Quote, question: Question) -> Answer | None:
    language = question.language
    statement, asked = Statement(quote.text, language), Statement(question.text, language, claim=True)
    known = {figure.value for figure in asked.figures}
    new = [one for one in statement.undated_figures if is_quantity(one) and one.value not in known]
    years = [figure for figure in new if figure.form == "year"]
    amounts = [figure for figure in new if figure.form == "digits"]
    prices = [figure for figure in amounts if figure.unit and figure.unit.kind in CURRENCIES]
    fitting = {"date": years, "price": prices}.get(question.wants_figure, amounts)
    if len(fitting) != 1:
        return None
    named = (terms(name, language) for name in names(quote.text, language))
    subject = frozenset(term for name in named if not question.anchors.isdisjoint(name) for term in name)
    dated = frozenset(year.value for year in years if year is not fitting[0])
    return Answer(quote, language, fitting[0], subject | question.anchors, dated)


def _measure(figure: Figure) -> tuple[str, set[Unit]]:
    """The kind of its unit, or else the word for what it counts, and the span of time that it is for."""
    if figure.form == "year":
        return "year", set()
    spans = {unit for unit in units_named(figure.after) if unit.kind == "time"}
    return figure.unit.kind if figure.unit else "".join(terms(figure.after, "en")[:1]), spans


def _amount(figure: Figure) -> float:
    return figure.value * (figure.unit.size if figure.unit else 1)
