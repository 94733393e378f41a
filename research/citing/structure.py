"""The block structure of a model's Markdown, flattened, and without the model's own bibliography."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

from research.report.inline import visible

# Indented or underlined prose must stay prose, or it would escape the check as code or a heading.
PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "lheading", "reference", "inline"])

BIBLIOGRAPHY = (
    r"(?:\d{1,2}\.? |[一二三四五六七八九十]、)?"
    r"(?:references?(?: list)?|(?:key |cited )?(?:sources?|citations)(?: used| cited)?|bibliography|works cited"
    r"|(?:sources|references|notes) (?:and|&) (?:sources|references|notes|further reading)|footnotes|further reading"
    r"|quellen?(?:verzeichnis|angaben)?|literatur(?:verzeichnis)?|referenzen|einzelnachweise|fuentes?|referencias"
    r"|bibliograf[ií]a|références|bibliographie|fontes|referências|fonti|riferimenti|bronnen|источники|литература"
    r"|参考(?:文献|资料|資料|来源|链接)|參考(?:文獻|資料)|(?:资料|数据|信息|引用)?来源|引用|出典|참고 ?문헌|출처)"
)
BIBLIOGRAPHY_TITLE = re.compile(rf"[*_ ]{{0,4}}{BIBLIOGRAPHY}[*_:： ]{{0,6}}", re.I)
SOURCE_LINE = re.compile(rf"[*_(（ ]{{0,4}}{BIBLIOGRAPHY}[*_ ]{{0,3}}[:：](.*)", re.I)
DEFINITION = re.compile(r"\[\^?[pP]?\d+\]:|\[[^\[\]]+\]: *<?https?:|\[\^?[pP]?\d+\] .*https?://\S+$")
# "Sources" may also head real prose, on the sources of a river or of power.
CITED_SENTENCE = re.compile(r"(?![^\[]*(?:http|\(\d{4}\)))[^\[\n]{25,}\[p\d[\dp, ]*\][.。]")
COMPLETE_LINE = re.compile(r"^\*\*[^*]+\*\*:?$|[^.!?\s\]] ?\[p\d[\dp, ]{0,40}\]$")
WRAPPER = re.compile(r"\A\s*```(?:markdown|md)[ \t]*\n(.*?)(?:\n```\s*)?\Z", re.I | re.S)
CJK_BREAK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff])")
DEEPEST_HEADING = 6


@dataclass
class Part:
    text: str = ""
    ends_reply: bool = False


@dataclass
class Heading(Part):
    level: int = 1


@dataclass
class Prose(Part):
    pass


@dataclass
class Fence(Part):
    pass


@dataclass
class Item(Part):
    ordered: bool = False
    # Of each list between the outermost and this item, whether it is numbered.
    nesting: tuple[bool, ...] = ()
    # A further paragraph of the item before.
    continues: bool = False


@dataclass
class Table(Part):
    rows: tuple[list[str], ...] = ()


def parts(markdown: str, *, cut_short: bool) -> list[Part]:
    markdown = WRAPPER.sub(r"\1", visible(markdown).replace("\r\n", "\n")).rstrip()
    markdown = re.sub(r"(?m)^( {0,8})[•●▪] ?", r"\1- ", markdown)
    if cut_short:
        markdown = _without_unfinished_row(markdown)
    kept: list[Part] = []
    # The level of the bibliography's heading while inside one, else 0.
    bibliography = 0
    for part in parts_in(PARSER.parse(markdown)):
        if isinstance(part, Heading) and not 0 < bibliography < part.level:
            bibliography = part.level if BIBLIOGRAPHY_TITLE.fullmatch(part.text) else 0
        if isinstance(part, Prose) and (not bibliography or CITED_SENTENCE.match(part.text)):
            pieces, began = _prose(part.text)
            kept += [Prose(piece) for piece in pieces]
            bibliography = DEEPEST_HEADING if began else bibliography
        elif not bibliography:
            kept.append(part)
    if kept and not bibliography:
        kept[-1].ends_reply = markdown.endswith(kept[-1].text[-1:])
    return kept


def _without_unfinished_row(markdown: str) -> str:
    rest, _, last = markdown.rpartition("\n")
    above = rest.rpartition("\n")[2]
    if "|" not in above and not last.lstrip().startswith("|"):
        return markdown
    return markdown if last.endswith("|") and last.count("|") >= above.count("|") > 0 else rest


def parts_in(tokens: list[Token]) -> Iterator[Part]:
    lists: list[bool] = []
    rows: list[list[str]] = []
    for earlier, before, token in zip(tokens[:1] * 2 + tokens, tokens[:1] + tokens, tokens, strict=False):
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                lists.append(token.type == "ordered_list_open")
            case "bullet_list_close" | "ordered_list_close":
                lists.pop()
            case "fence":
                yield Fence(token.content.rstrip("\n"))
            case "tr_open":
                rows.append([])
            case "table_close":
                yield from _table(rows)
                rows = []
            case "inline" if rows:
                rows[-1].append(token.content)
            case "inline" if before.type == "heading_open":
                yield Heading(token.content, level=len(before.markup))
            case "inline" if lists:
                text, continues = CJK_BREAK.sub("", token.content), earlier.type == "paragraph_close"
                yield Item(text, ordered=lists[0], nesting=tuple(lists[1:]), continues=continues)
            case "inline":
                yield Prose(token.content)


def _table(rows: list[list[str]]) -> Iterator[Part]:
    """Markdown takes a line straight below a table for a row, but a model means it as a note."""
    notes: list[Part] = []
    while len(rows) > 2 and len(rows[-1]) > 1 and not any(rows[-1][1:]) and re.search(r"[.。\]]\**$", rows[-1][0]):
        notes.append(Prose(rows.pop()[0]))
    yield Table(rows=tuple(rows))
    yield from reversed(notes)


def _prose(text: str) -> tuple[list[str], bool]:
    """A paragraph without its lines of references, and whether a bibliography began in it."""
    pieces: list[list[str]] = [[]]
    began = False
    for line in text.split("\n"):
        if began := bool(BIBLIOGRAPHY_TITLE.fullmatch(line)):
            break
        if (source := SOURCE_LINE.match(line)) and not CITED_SENTENCE.match(source[1]):
            pieces += [re.findall(r"\[[pP]\d[\dpP, -]*\]", source[1]), []]
        elif not DEFINITION.match(line):
            # Such a line is complete without a full stop, and would otherwise run into the next.
            if pieces[-1] and COMPLETE_LINE.search(pieces[-1][-1].strip()) and re.match(r"[A-Z*]", line):
                pieces.append([])
            pieces[-1].append(line)
    return [CJK_BREAK.sub("", "\n".join(lines)) for lines in pieces if lines], began
