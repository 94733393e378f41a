"""Citation markers as models really write them, and the sentences that they belong to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from research.evidence.sources import Passage
from research.report.inline import BOLD, CODE_SPAN, ITALIC, STRAY_BOLD, tidy, without_addresses
from research.text.sentences import spans

ANALYSIS = "analysis"
ANALYSIS_WORD = r"analysis|analyse|análisis|análise|analisi|分析"
ID = r"[\^#]?p ?\d{1,6}"
JOIN = r"(?>[:：]? ?(?:, and|[,;，、；&/–—-]|and|und|to)? ?)"
LEAD = r"(?:(?:sources?|see|cf\.|passages?|refs?|quellen?|fuentes?|来源)[:：]? ?)?"
ITEM = rf"(?:{ID}|{ANALYSIS_WORD})"
LIST = rf"{LEAD}{ITEM}(?:{JOIN}(?:{ITEM}|(?<!\d)\d{{1,6}})){{0,40}}+"
PLACE = r"(?:(?:†|, ?(?:pp?\.|page) ?)[\w -]{1,20})?"
SQUARE = rf"\\?[\[【［〔]{{1,2}} ?(?P<square>{LIST}){PLACE},? ?\\?[\]】］〕]{{1,2}}"
BARE = r"[\[【](?P<bare>\^?\d{1,3}(?: ?[,，–-] ?\d{1,3}){0,20})[\]】]"
MARKER = re.compile(rf" ?(?:{SQUARE}|[(（](?P<round>{LIST})[)）]|{BARE})", re.I)
SQUARE_ID = re.compile(rf"[\[【［〔] ?{ID}", re.I)
# Markers that were wrapped once more, as in ([p1], [p2]), `[p1]` or **[p1]**.
WRAPPED = re.compile(rf"(?:[(（]{LEAD}|`|\*\*?)((?:\[{ID}\][,;]? ?){{1,20}})(?:[)）]|`|\*\*?)", re.I)
BETWEEN = re.compile(r"(?<=\d\])(?:[,;，、]| and) ?(?=\[p\d{1,6}\])", re.I)
SENTENCE_END = re.compile(r" ?(?:[.!?;。！？；\[【]|$)")
AS_NOUN = re.compile(r"(?:\baccording to|\blaut|\bsegún|\bselon|根据)$", re.I)
PERCENTILES = {"p50", "p75", "p90", "p95", "p99"}
LONGEST_RANGE = 20

# Stand-ins, from the private use area that `tidy` has emptied.
MARK, BOLD_EDGE, ITALIC_EDGE = "\ue001", "\ue002", "\ue003"
STARS = {BOLD_EDGE: "**", ITALIC_EDGE: "*"}


@dataclass
class Marked:
    """A sentence and what its markers named: passage ids, known or not, and perhaps `ANALYSIS`."""

    text: str
    ids: list[str] = field(default_factory=list)


class Markers:
    """Reads the lines of one reply. What counts as a marker depends on the habits of the whole reply."""

    def __init__(self, reply: str, known: Mapping[str, Passage], language: str) -> None:
        self.known = known
        self.language = language
        self.uses_square = bool(SQUARE_ID.search(reply))

    def sentences(self, line: str, *, split: bool = True) -> list[Marked]:
        """A line that holds only markers gives one sentence without text."""
        prose, code = tidy(WRAPPED.sub(_unwrap, line))
        # Where each marker ended, and what it named.
        named: dict[int, list[str]] = {}
        prose = MARKER.sub(lambda match: self._mark(match, named), BETWEEN.sub("", prose))
        prose = BOLD.sub(rf"{BOLD_EDGE}\1{BOLD_EDGE}", prose)
        prose = STRAY_BOLD.sub("", ITALIC.sub(rf"{ITALIC_EDGE}\1{ITALIC_EDGE}", prose))
        text, places = _lift(prose)
        if not re.search(r"[^\s.,;:。]" if not split else rf"[\w{CODE_SPAN}]", text):
            return [Marked("", [name for names in named.values() for name in names])]
        starts = _starts(text, self.language) if split else [0]
        found = [Marked(piece) for piece in _pieces(text, starts, places, iter(code))]
        openings, marked_at = set(starts), set(places[MARK])
        # Some models copy the prompt's layout, in which the id stands before its text.
        marks = places[MARK]
        leading = bool(marks) and marks[0] == 0 and marks[-1] < len(text.rstrip(" .!?。"))
        for place, names in zip(marks, named.values(), strict=True):
            # In "A [p1]. [analysis] B [p2]." every marker stands before its full stop, but for this one.
            announces = names == [ANALYSIS] and place + 1 in openings and place - 1 in marked_at
            index = bisect_right(starts, place + 1) if leading or announces else bisect_left(starts, place)
            found[max(index - 1, 0)].ids += names
        return found

    def _mark(self, match: re.Match[str], named: dict[int, list[str]]) -> str:
        ids = self._ids(match, follows_marker=match.start() in named)
        if ids is None:
            return match[0]
        named[match.end()] = ids
        if AS_NOUN.search(match.string, max(match.start() - 14, 0), match.start()):
            titles = [self.known[name].title for name in ids if name in self.known]
            return f" {tidy(titles[0].replace('*', '').replace('`', ''))[0]}{MARK}" if titles else MARK
        return MARK

    def _ids(self, match: re.Match[str], follows_marker: bool) -> list[str] | None:
        """None when the brackets are part of the sentence."""
        ids = _expand(match["square"] or match["round"] or match["bare"])
        if match["square"]:
            return ids
        known = all(name in self.known or name == ANALYSIS for name in ids)
        before = match.string[max(match.start() - 3, 0) : match.start()]
        closes = bool(SENTENCE_END.match(match.string, match.end())) or before.endswith((".", "。"))
        if match["round"]:
            if PERCENTILES.intersection(ids):
                return ids if known and closes and not self.uses_square else None
            return ids if closes or (known and ids != [ANALYSIS]) else None
        subscript = match[0][0] == "[" and re.search(r"[A-Za-z0-9_)]$", before)
        if subscript and not (closes and len(before) == 3 and before.isalpha()):
            return None
        if before.endswith("]") and not follows_marker:
            return None
        if known and not self.uses_square:
            return ids
        # The model's own footnote number would pass for one of the report's references.
        return [] if "^" in match[0] or (closes and len(ids) == 1 and not subscript) else None


def _unwrap(match: re.Match[str]) -> str:
    opener, closer = match[0][0], match[0][-1]
    between_spans = opener in "`*" and match.string[match.start() - 1 : match.start()].strip(" .。\n")
    return match[0] if between_spans or (opener in "`*" and opener != closer) else match[1].rstrip(",; ")


def _expand(listed: str) -> list[str]:
    ids = [ANALYSIS] if re.search(ANALYSIS_WORD, listed, re.I) else []
    for first, last in re.findall(r"(\d+)(?: ?(?:[–—-]|to) ?p?(\d+))?", listed, re.I):
        low, high = int(first), int(last or first)
        ids += [f"p{number}" for number in (range(low, high + 1) if 0 <= high - low <= LONGEST_RANGE else (low, high))]
    return ids


def _lift(prose: str) -> tuple[str, dict[str, list[int]]]:
    """The text without stand-ins, which would mislead the sentence splitter, and where each kind stood."""
    places: dict[str, list[int]] = {MARK: [], BOLD_EDGE: [], ITALIC_EDGE: []}
    pattern = re.compile(f"[{MARK}{BOLD_EDGE}{ITALIC_EDGE}]")
    # "One.[p1]Two." needs its space back.
    prose = re.sub(rf"(?<=[.!?]){MARK}(?=[A-Z])", f"{MARK} ", prose)
    for count, match in enumerate(pattern.finditer(prose)):
        places[match[0]].append(match.start() - count)
    return pattern.sub("", prose), places


def _starts(text: str, language: str) -> list[int]:
    worded = [
        start for start, end in spans(text.replace(CODE_SPAN, "X"), language) if re.search(r"\w", text[start:end])
    ]
    return [0, *worded[1:]]


def _pieces(text: str, starts: list[int], places: dict[str, list[int]], code: Iterator[str]) -> Iterator[str]:
    """Each sentence with its markup put back. Emphasis that runs over a full stop is closed and opened again."""
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        start += len(text[start:end]) - len(text[start:end].lstrip())
        end = start + len(text[start:end].rstrip())
        stars: dict[int, str] = {}
        for edge, markup in STARS.items():
            edges = places[edge]
            for index in range(bisect_right(edges, start) // 2 * 2, bisect_left(edges, end), 2):
                opens, closes = max(edges[index], start), min(edges[index + 1], end)
                if text[opens:closes].strip():
                    stars[opens] = stars.get(opens, "") + markup
                    stars[closes] = stars.get(closes, "") + markup
        piece = "".join(stars.get(at, "") + text[at] for at in range(start, end)) + stars.get(end, "")
        # Taking a marker out can join the halves of an address or leave two full stops.
        piece = re.sub(r"(?<=[^.][.。])[.。]$|(?<=\w) (?=\.$)", "", without_addresses(piece))
        yield re.sub(CODE_SPAN, lambda _: next(code), piece)
