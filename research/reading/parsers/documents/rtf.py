"""Rewrite an RTF so that anydoc reads what Word shows."""

import re
from dataclasses import dataclass, field, replace

from research.reading.parsers.documents.marks import (
    ASIDE,
    ASIDE_END,
    FILLED,
    LABEL,
    LOWERED,
    RAISED,
    RAISED_BY,
    TAB,
    TEXT_BOX,
    Look,
    between,
    box,
)
from research.reading.parsers.symbols import symbol_font

# The file is taken as Latin-1, which keeps every byte.
TOKEN = re.compile(
    r"(?:\\\*\s*)?\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?"
    r"|(?P<text>(?:\\'[0-9a-fA-F]{2}|\\[\\{}~_]|[^\\{}\r\n])++)|\\?.",
    re.S,
)
LETTER = re.compile(r"\\'([0-9a-fA-F]{2})|\\?([^{}])")
FALLBACK = re.compile(r"[\r\n]*(?:\\'[0-9a-fA-F]{2}|[^\\{}])")
FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\s)*+(?:\{[^{}]*\})*+([^\\{};]+)(?:\{[^{}]*\})*+;")
ASIDES = {"annotation": "Comment"} | {
    kind + page: kind.title() for kind in ("header", "footer") for page in ("", "l", "r", "f")
}
NOT_TEXT = {"fonttbl", "colortbl", "stylesheet", "info", "pict", "pntext", "sp"}
BREAKS = {"par", "cell", "row", "nestcell", "line"}
STRUCTURE = {"pard", "intbl", "trowd", "cellx", "itap", "s", "ls", "ilvl", "outlinelevel", "shptxt"}
# What white text may be seen against, in a paragraph and in a run.
PARAGRAPH_GROUNDS, RUN_GROUNDS = {"intbl", "cbpat", "shading"}, {"chcbpat", "chshdng", "highlight", "cb"}
BACKDROP = re.compile(r"\\(?:shp|background|do)\b")
SCRIPTS = {"super": RAISED, "up": RAISED, "sub": LOWERED, "nosupersub": ""}
SIGNS = {"emdash", "endash", "bullet", "lquote", "rquote", "ldblquote", "rdblquote"}


@dataclass(frozen=True)
class Group:
    look: Look = field(default_factory=Look)
    # Which of hidden and deleted are switched on.
    removals: frozenset[str] = frozenset()
    is_white: bool = False
    grounds: frozenset[str] = frozenset()
    # How many characters follow a Unicode one, for readers that know none.
    fallbacks: int = 1
    is_text: bool = True
    is_aside: bool = False
    ending: str = ""


def prepare_rtf(data: bytes) -> bytes:
    return Rewriter(data.decode("latin-1")).rewritten().encode("latin-1")


class Rewriter:
    def __init__(self, source: str) -> None:
        self.source, self.position = source, 0
        self.fonts = {int(number): name.strip() for number, name in reversed(FONT.findall(source[:200_000]))}
        colours = "" if BACKDROP.search(source) else source.partition("\\colortbl")[2].partition("}")[0]
        self.whites = {number for number, colour in enumerate(colours.split(";")) if colour.count("255") == 3}
        # Where each item's number is stored as it was shown, anydoc need not work it out.
        self.has_labels = "\\listtext" in source
        self.groups = [Group()]
        self.author = self.field_value = ""

    def rewritten(self) -> str:
        parts = []
        while token := TOKEN.match(self.source, self.position):
            self.position = token.end()
            parts.append(self.rewrite(token))
        if len(self.groups) > 1:
            raise EOFError
        return "".join(parts)

    def change(self, **changes: object) -> None:
        self.groups[-1] = replace(self.groups[-1], **changes)  # type: ignore[arg-type]

    def rewrite(self, token: re.Match[str]) -> str:
        if token[0] == "{":
            self.groups.append(replace(self.groups[-1], ending=""))
        elif token[0] == "}" and len(self.groups) > 1:
            return self.groups.pop().ending + "}"
        elif token["text"] or token["word"] in SIGNS:
            return self.shown(token[0], letters(token["text"] or ""))
        elif token["word"]:
            return self.command(token[0], token["word"], int(token["number"] or 1))
        return token[0]

    def shown(self, source: str, text: str) -> str:
        group = self.groups[-1]
        if not group.is_text:
            return source
        if group.removals or (group.is_white and not group.grounds):
            return "{}"
        if text and symbol_font(group.look.font):
            return encoded(group.look.show(text))
        return between(encoded(group.look.script), source) if group.look.script else source

    def command(self, source: str, word: str, number: int) -> str:
        group, start = self.groups[-1], self.position
        if word == "u":
            for _ in range(group.fallbacks):
                if fallback := FALLBACK.match(self.source, self.position):
                    self.position = fallback.end()
            return self.shown(source + self.source[start : self.position], chr(number % 65536))
        if word == "bin":
            self.position += max(number, 0)
            return source + self.source[start : self.position]
        if word in ASIDES and group.is_text:
            self.change(is_aside=True, look=Look(), removals=frozenset(), ending=encoded(ASIDE_END))
            author, self.author = self.author, ""
            return f"{encoded(ASIDE)}[{ASIDES[word]}{author and ' by '}{author}] "
        if word == "listtext":
            self.change(is_aside=True, ending=encoded(LABEL))
            return encoded(LABEL)
        self.note_colours(word, number)
        if (group.is_aside and word in BREAKS | STRUCTURE) or (word == "ls" and self.has_labels):
            return "{ }" if word in BREAKS else "{}"
        if word == "par" and group.removals:
            return "{}"
        if word == "tab":
            return self.shown(encoded(TAB), "") if group.is_text else source
        if word in ("shptxt", "fldrslt"):
            value, self.field_value = self.field_value, ""
            return source + encoded(TEXT_BOX if word == "shptxt" else value)
        self.note(word, number)
        if word in NOT_TEXT or (source.startswith("\\*") and word not in ("shpinst", "footnote")):
            self.change(is_text=False)
        return source

    def note_colours(self, word: str, number: int) -> None:
        grounds = self.groups[-1].grounds
        if word == "cf":
            self.change(is_white=number in self.whites)
        elif word == "plain":
            self.change(is_white=False, grounds=grounds - RUN_GROUNDS)
        elif word == "pard":
            self.change(grounds=grounds - PARAGRAPH_GROUNDS)
        elif number and (word in PARAGRAPH_GROUNDS or word in RUN_GROUNDS):
            self.change(grounds=grounds | {word})

    def note(self, word: str, number: int) -> None:
        """Keep what the command means for the text after it."""
        group = self.groups[-1]
        if word in ("plain", "footnote"):
            self.change(look=Look(), removals=frozenset())
        elif word in ("v", "deleted"):
            self.change(removals=group.removals | {word} if number else group.removals - {word})
        elif word in SCRIPTS:
            self.change(
                look=replace(group.look, script=SCRIPTS[word] if number >= (RAISED_BY if word == "up" else 1) else "")
            )
        elif word == "f":
            self.change(look=replace(group.look, font=self.fonts.get(number, "")))
        elif word == "uc":
            self.change(fallbacks=min(number, 4))
        elif word == "atnauthor":
            self.author = self.source[self.position : self.position + 500].partition("}")[0]
        elif word == "formfield":
            self.field_value = form_value(self.source[self.position : self.position + 5000].partition("\\fldrslt")[0])


def form_value(source: str) -> str:
    """Of a box or a list. What was typed into a field is in the text already."""
    settings = dict(re.findall(r"\\ff(type|res|defres)(\d+)", source))
    # 25 stands for "as by default".
    chosen = int(settings.get("defres", 0) if settings.get("res", "25") == "25" else settings["res"])
    if settings.get("type") == "1":
        return box(bool(chosen))
    entries = re.findall(r"\\ffl ([^}]*)", source)
    return between(FILLED, letters(entries[chosen])) if chosen < len(entries) else ""


def letters(source: str) -> str:
    return "".join(chr(int(code, 16)) if code else letter for code, letter in LETTER.findall(source))


def encoded(text: str) -> str:
    units = memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("h")
    return "{\\uc0" + "".join(f"\\u{unit} " for unit in units) + "}"
