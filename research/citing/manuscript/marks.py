"""Citations in every usual style, rewritten as the markers that our own writers use."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from research.citing.manuscript.references import (
    ARXIV,
    DIGITS,
    DOI,
    NUMBERS,
    SUPERSCRIPTS,
    Listing,
    Work,
    expanded,
    work,
)
from research.report.inline import CODE, IMAGE, URL
from research.search.addresses import addresses_in, domain

# Stand-ins that no text holds: around a work's number, for a "<" or bracket that must stay as it is, and for code.
EDGE, LESS, OPENER, ASIDE = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
STAND_INS = re.compile("[\ufdd0-\ufdd3]")
MARK = rf"{EDGE}\d+{EDGE}"
HTML_LINK = re.compile(r"<a [^<>]*?href=[\"']([^\"'<>]*)[\"'][^<>]*>(.{0,500}?)</a>", re.I)
HTML_RAISED = re.compile(r"<sup>(.{1,500}?)</sup>", re.I)
LINK = re.compile(
    r"\[((?:[^\[\]]|\[[^\[\]]*\]){0,1000})\]"
    r"\(\s*(?:<([^<>]*)>|((?:[^\s()]|\([^\s()]*\))*))(?: +[\"'][^\n]*?[\"'])?\s*\)"
)
NAMED_LINK = re.compile(r"\[([^\[\]^]{1,300})\](?:\[([^\[\]^]{0,80})\])?")
# A link's text that is no part of its sentence.
POINTER = re.compile(
    r"[\W\d]{0,5}|\W*(?:source|link|ref\w*|via|pdf|quelle|fuente|来源|链接)[\W\d]*|\S+\.[a-z]{2,}\S*", re.I
)
AFTER_SENTENCE = re.compile(rf"(?:[.!?。！？][\"”’)]?|{MARK}[,;]) ?$")
FOOTNOTE = re.compile(r"\[(\^[^\[\]\s]{1,80})\]")
SQUARE = re.compile(rf"[\[【]{{1,2}}({NUMBERS})(?:, ?pp?\. ?[\d–-]+|†[^\]】]*)?[\]】]{{1,2}}")
ROUND = re.compile(rf"(?<=[^\d\s]) ?\(({NUMBERS})\)(?=[.,;]|$)")
# Not the powers in m² and 10³.
RAISED = re.compile(
    rf"(?<!\b[mx])(?<!\b[kcm]m)(?<!\bft)(?<!\b10)(?<![{SUPERSCRIPTS}⁻])"
    rf"(?:([{SUPERSCRIPTS}]+(?:[,˒⁻–][{SUPERSCRIPTS}]+)*)|\^\(({NUMBERS})\)|\^(\d{{1,3}})\^?)"
)
NAME = r"[A-ZÀ-Þ][\w'’-]+"
AUTHORS = rf"({NAME})(?: {NAME}){{0,4}}(?: et al\.?|(?:, {NAME}){{0,4}},? (?:and|&) {NAME})?"
DATED = r"((?:1[89]|20)\d\d[a-z]?)(?:[,:] ?(?:pp?\. ?)?[\d–-]+)?"
IN_BRACKETS = re.compile(rf"(?:(?:see|cf\.|e\.g\.),? )?(?:[a-z]{{2,3}} )?{AUTHORS}(,?) {DATED}")
IN_PROSE = re.compile(rf"({AUTHORS}(?:['’]s)?) \({DATED}\)")
BRACKETS = re.compile(r" ?[(（]([^()（）]{5,400})[)）]")
IDENTIFIER = re.compile(rf"(?:\bdoi:? ?)?{DOI.pattern}|{ARXIV.pattern}", re.I)
LEAD = r"(?:(?:sources?|see(?: also)?|via|cf\.|quellen?|fuentes?|来源)[*_]{0,2}[:：]?[*_]{0,2} ?)"
ONLY_MARKS = re.compile(
    rf" ?[(（\[]{LEAD}?((?:{MARK}(?:[,; ]|and)*)+)[)）\]]"
    rf"|(?:^|(?<=[.!?。]) )[*_]{{0,2}}{LEAD}((?:{MARK}(?:[,; ]|and)*)+)[.*_]*$",
    re.I,
)


class Marks:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        # Each work that is cited, with its number.
        self.cited: dict[Work, int] = {}

    def rewrite(self, text: str) -> str:
        """A paragraph or cell with "[p3]" for each citation. `restored` undoes the rest."""
        code = iter([found[0] for found in CODE.finditer(text)])
        text = CODE.sub(ASIDE, STAND_INS.sub("", text))
        text = re.sub(r"\\([\[\]()])", r"\1", re.sub(r"<br ?/?>", " ", IMAGE.sub("", text)))
        text = HTML_RAISED.sub(lambda m: m[1] if "[" in m[1] else f"^({m[1]})", HTML_LINK.sub(r"[\2](<\1>)", text))
        steps: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]] = [
            (LINK, self.link),
            (FOOTNOTE, lambda found: self.numbered([found[1]])),
            (NAMED_LINK, self.named_link),
            (URL, self.address),
            (IDENTIFIER, lambda found: self.mark(work(found[0], found[0]))),
            (SQUARE, self.square),
            (RAISED, self.if_listed),
            (ROUND, self.if_listed),
            (BRACKETS, self.authors_in_brackets),
            (IN_PROSE, self.authors_in_prose),
            (ONLY_MARKS, lambda found: "".join(re.findall(MARK, found[0]))),
        ]
        for pattern, rewritten in steps:
            text = pattern.sub(rewritten, text)
        text = re.sub(ASIDE, lambda _: next(code, ""), text.replace("<", LESS).replace("[", OPENER))
        return re.sub(rf"{EDGE}(\d+){EDGE}", r"[p\1]", text)

    def mark(self, cited: Work) -> str:
        return f"{EDGE}{self.cited.setdefault(cited, len(self.cited))}{EDGE}"

    def numbered(self, labels: Iterable[str]) -> str:
        return "".join(self.mark(self.listing.labelled(one) or Work(f"[{one.lstrip('^')}]")) for one in labels)

    def link(self, found: re.Match[str]) -> str:
        text, target = found[1], found[2] or found[3] or ""
        if target.startswith(("#", "mailto:", "tel:", "javascript:")) or not target:
            return f"[{text}]" if text.isdigit() else text
        cited = work("", target.replace(" ", "%20"))
        return self.linked(
            found, text, cited if cited.addresses else Work(unquote(target), f"{unquote(target)} {text}")
        )

    def named_link(self, found: re.Match[str]) -> str:
        cited = self.listing.by_label.get((found[2] or found[1]).casefold())
        return self.linked(found, found[1], cited) if cited and not re.fullmatch(NUMBERS, found[1]) else found[0]

    def linked(self, found: re.Match[str], text: str, cited: Work) -> str:
        before, after = found.string[max(found.start() - 12, 0) : found.start()], found.string[found.end() :][:3]
        is_apart = (
            len(text) < 100
            and not text.endswith((".", "。"))
            and (AFTER_SENTENCE.search(before) or re.search(rf"(?:[(（]|{LEAD}(?<=[:：*] ))$", before, re.I))
            and re.match(r"[.*_]?$|[)）]|[,;]? ?\[|\.? [A-Z]", after)
        )
        is_pointer = POINTER.fullmatch(text) and not (
            text.strip("[]()").rstrip("%").isdigit() and is_figure(text, after)
        )
        return self.mark(cited) if is_apart or is_pointer or "://" in text else text + self.mark(cited)

    def address(self, found: re.Match[str]) -> str:
        cited = work("", found[0])
        if not cited.addresses:
            return found[0]
        # Chinese goes on without a space.
        written = next(iter(addresses_in(found[0])), found[0])
        rest = found[0].partition(written)[2].lstrip(">")
        is_noun = re.search(r"\b(?:at|on|from|to) $", found.string[max(found.start() - 6, 0) : found.start()])
        return domain(cited.addresses[0]) * bool(is_noun) + self.mark(cited) + rest

    def square(self, found: re.Match[str]) -> str:
        labels = expanded(found[1])
        # With no such entry, a[0] and [1, 5] are likelier to be mathematics.
        is_listed = any(map(self.listing.labelled, labels))
        return self.numbered(labels) if is_listed or (len(labels) == 1 and labels != ["0"]) else found[0]

    def if_listed(self, found: re.Match[str]) -> str:
        labels = expanded(found[found.lastindex or 0].translate(DIGITS))
        return self.numbered(labels) if all(map(self.listing.labelled, labels)) else found[0]

    def authors_in_brackets(self, found: re.Match[str]) -> str:
        named = [one for piece in found[1].split(";") if (one := IN_BRACKETS.fullmatch(piece.strip()))]
        listed = [self.listing.by_author(one[1], one[3]) for one in named]
        # "(March 2020)" and "(Paris, 2020)" cite nothing.
        if len(named) <= found[1].count(";") or not (any(listed) or "et al" in found[1]):
            return found[0]
        return "".join(self.mark(cited or Work(one[0])) for one, cited in zip(named, listed, strict=True))

    def authors_in_prose(self, found: re.Match[str]) -> str:
        listed = (self.listing.by_author(name, found[3]) for name in re.findall(NAME, re.sub("['’]s$", "", found[1])))
        cited = next(filter(None, listed), None)
        return found[1] + self.mark(cited) if cited else found[0]


def is_figure(text: str, after: str) -> bool:
    """As in "has [24](…) turbines" or "in [1998](…)", unlike a source's number."""
    return len(text.strip("[]()")) > 3 or text.endswith("%") or (text.isdigit() and bool(re.match(" [a-z]", after)))


def restored(text: str) -> str:
    return text.replace(LESS, "<").replace(OPENER, "[")
