"""The wording in the files that comes closest to a question, by meaning and words. It may or may not answer."""

from collections.abc import Sequence

from research.brief.clauses import Clauses, sentences_of
from research.brief.quotes import Quote
from research.brief.sides import file_name, is_of_other_day
from research.evidence.passages import LONGEST
from research.evidence.retrieval.question import Question
from research.evidence.retrieval.ranking import Index, Likeness
from research.evidence.sources import Passage
from research.text.codes import codes, neighbours
from research.text.words import terms

# In characters, shared among the files.
ROOM = 2400
# The passages whose sentences are compared, shared among the files, and the fewest for each.
_SHORTLIST, _FEWEST = 16, 3
# A likeness below this is that of unrelated texts, and what is this far behind the best is about something else.
_UNRELATED, _BEHIND = 0.13, 0.3
# In characters. A title or a signature line is close to everything.
_SHORTEST = 30
_OPENING = 300


def without_parties(question: Question, passages: Sequence[Passage]) -> str:
    """A name that a whole file is about picks the file. Left in, it would make the file's opening the closest."""
    firsts = {passage.source: passage for passage in reversed(passages) if passage.in_file}
    openings = "\n".join(f"{passage.title}\n{passage.text[:_OPENING]}" for passage in firsts.values()).casefold()
    text = question.text
    for name in question.names:
        if name.casefold() in openings and not question.anchors.issuperset(question.terms):
            text = text.replace(name, "they" if question.language == "en" else "")
    return text


class Closest:
    """In two passes, since vectors are kept only for passages: first those, then the sentences of the best."""

    def __init__(self, question: Question, passages: Sequence[Passage], likeness: Likeness, most_files: int) -> None:
        self.question, self.likeness = question, likeness
        self.clauses = Clauses(passages, question.language)
        # The sentences worth comparing, each with its passage's score.
        self.shortlist: dict[Passage, float] = {}
        # Best first, once they are compared.
        self.ranked: list[tuple[float, Passage]] = []
        self._further: list[Passage] = []
        index = Index([passage for passage in passages if passage.in_file], question.language)
        if likeness and question.terms and not self._is_about_something_else(index):
            self._draw_up(index.fuse(question.text, likeness), most_files)

    def compare(self, likeness: Likeness) -> None:
        # Names and figures have chosen the passages, and seldom stand in the very sentence.
        fused = Index(list(self.shortlist), self.question.language).fuse(self.question.text, likeness, exact=False)
        scored = [((score + self.shortlist[sentence]) / 2, sentence) for score, sentence in fused]
        if likeness and max(likeness.values()) >= _UNRELATED:
            self.ranked = sorted(scored, key=lambda match: -match[0])

    def agrees_with(self, quotes: Sequence[Quote]) -> bool:
        """Whether one of them is among the very closest, if any is close."""
        best = [sentence for _, sentence in self.ranked[:_FEWEST]]
        pairs = ((one, quote) for one in best for quote in quotes if one.source == quote.passage.source)
        return not best or any(one.start < quote.end and quote.start < one.end for one, quote in pairs)

    def left_out(self) -> list[str]:
        """The files that come close too, for which there was no room."""
        return [file_name(passage) for passage in self._further]

    def by_file(self, *, every: bool = False) -> list[list[list[Passage]]]:
        """For each file that comes close, or for `every` one, its closest clauses."""
        files: dict[str, list[Passage]] = {}
        for score, sentence in self.ranked:
            if score >= self.ranked[0][0] - _BEHIND or (every and sentence.source not in files):
                files.setdefault(sentence.source, []).append(sentence)
        return [self._fill(sentences, ROOM // len(files)) for sentences in files.values()]

    def _fill(self, sentences: list[Passage], room: int) -> list[list[Passage]]:
        taken: list[list[Passage]] = []
        for sentence in sentences:
            if room <= 0:
                break
            if not any(sentence in clause for clause in taken):
                whole = self.clauses.whole(sentence)
                # The items of a long list compete by themselves, and bring its opening along.
                if taken and sentence.text.endswith(":") and whole[-1].end - sentence.end > LONGEST:
                    continue
                # Items of one list stand together, under its opening.
                if same := next((clause for clause in taken if not set(clause).isdisjoint(whole)), None):
                    whole = [part for part in whole if part not in same]
                    same[:] = sorted([*same, *whole], key=lambda part: part.start)
                else:
                    taken.append(whole)
                room -= sum(len(part.text) for part in whole)
        return taken

    def _draw_up(self, ranked: list[tuple[float, Passage]], most_files: int) -> None:
        files: dict[str, list[tuple[float, Passage]]] = {}
        for score, passage in ranked:
            if not is_of_other_day(passage, self.question):
                files.setdefault(passage.source, []).append((score, passage))
        bests = [found[0] for found in files.values()]
        self._further = [passage for score, passage in bests[most_files:] if score >= bests[0][0] - _BEHIND]
        asked = codes(self.question.text)
        for found in list(files.values())[:most_files]:
            for score, passage in found[: max(_SHORTLIST // len(files), _FEWEST)]:
                for sentence in sentences_of(passage, self.question.language):
                    is_scrap = len(sentence.text.encode()) < _SHORTEST and not any(map(str.isdigit, sentence.text))
                    if not (is_scrap or any(neighbours(code, f"{sentence.title}\n{sentence.text}") for code in asked)):
                        self.shortlist[sentence] = score

    def _is_about_something_else(self, index: Index) -> bool:
        """For a code that no file has, or a name that none of several has, the closest would be a neighbour's."""
        named = [name for name in self.question.names if not name.isupper()] if index.files > 1 else []

        def is_known(text: str) -> bool:
            return all(map(index.holders, terms(text, index.language)))

        is_stranger = bool(named) and not any(map(is_known, named))
        return is_stranger or not all(is_known(code.text) for code in codes(self.question.text))
