"""Finds the headings that a question asks for, as in "… Use the headings Scope, Costs and Risks."."""

import re
from typing import NamedTuple

HEADINGS = (
    r"(?:sub-?)?headings|section (?:titles|headings)|(?:zwischen)?überschriften|encabezados|epígrafes"
    r"|section headers|intertitres|titres de section"
)
SECTIONS = r"sections|chapters|abschnitten?|kapiteln?|secciones|apartados|rubriques|sezioni|seções"
USING = (
    r"(?<!deal )(?<!deals )(?<!comply )(?<!complies )with|use|using|into|include|including"
    r"|(?:(?:it|the report) (?:should|must) )?(?:have|contain)|covering(?= the)"
    r"|having|want|need|add|containing|mit|verwende|nutze|con|usa|utiliza|avec|utilise|utilisez|com"
)
WHICH = (
    r"(?: (?:the|these|following|exactly|exact|only|separate|\d+|two|three|four|five|six|seven|eight|den|die|diese[nr]?"
    r"|folgenden?|l[aoe]s?|est[ao]s|siguientes|ces|queste|as))*"
)
IN_ORDER = r"(?:,? \(?in (?:this|that|the following|exactly this)?\s?(?:exact )?order\)?,?| suivant(?:e?s))?"
START = r"(?:^|(?<=[.?!] ))"
NAMED = r"(?:called|named|titled|headed|on|for)"
QUOTE = "[\"“„«「『'‘]"
# A question may well be about a law's sections, so that word counts only where a list plainly follows.
CUE = re.compile(
    rf"(?:\b(?:{USING}|under){WHICH} (?:{HEADINGS}){IN_ORDER}"
    rf"(?: ?:| (?:called|named|titled)\b:?|(?= (?:{QUOTE}|(?-i:[A-ZÀ-Þ]))))"
    rf"|\b(?:{USING}){WHICH} (?:{SECTIONS}){IN_ORDER}(?: ?:| {NAMED}\b:?|(?= (?:{QUOTE}|(?-i:[A-ZÀ-Þ][a-zà-ÿ]))))"
    rf"|\b(?:{USING}|under) (?:an?|the|one) (?:heading|section)(?: (?:called|named|titled|headed))?(?= {QUOTE})"
    rf"|\bin(?= (?:these|the following|two|three|four|five|six|\d) ){WHICH} (?:{SECTIONS}){IN_ORDER}:"
    rf"|\b(?:the )?(?:{HEADINGS}|{SECTIONS}) (?:should|must) be(?::|(?= (?:{QUOTE}|(?-i:[A-Z]))))"
    r"|请?(?:使用|采用|用|按照?|以|分为|分成|包[括含])(?=(?:[“「][^”」\n]+[”」][、，和]?)+[^，。\n]{0,6}(?:标题|章节|部分))"
    rf"|{START}(?:{HEADINGS}|{SECTIONS}|outline|gliederung){IN_ORDER} ?:"
    rf"|\b(?:structure|organi[sz]e) (?:it|the (?:report|answer)) (?:as follows:|as:?|(?:under|into)(?= (?-i:[A-Z])))"
    r"|(?:请|报告|(?<=[，。？]))分[为成](?=[^，。\n]+、[^，。\n]+[两三四五六七八九\d]个?(?:部分|章节|小节))"
    r"|请?(?:使用|采用|用|按照?|分为|分成|包[括含])(?:以下|下列|如下|这些|这)?[几两三四五六七八九\d]?个?"
    r"(?:小?标题|章节|小节)[^：:。\n]{0,8}[：:]"
    r"|请?分[为成](?:以下|下列|如下)[几两三四五六七八九\d]?个?部分[：:]"
    r"|(?:^|(?<=[。？！]))(?:小标题|章节|大纲|提纲)[：:])[^\S\n]*",
    re.IGNORECASE | re.MULTILINE,
)
MARKER = r"(?:#{1,6} |[-*•] |\(?\d{1,2}[.)、](?!\d) ?|[一二三四五六七八九十]+、)"
MARKED_LINES = re.compile(rf"(?:\s*^[ \t]*{MARKER}.+$)+", re.MULTILINE)
PLAIN_LINES = re.compile(r"\n\s*\S.*(?:\n[^\S\n]*\S.*)*")
MARKDOWN_OUTLINE = re.compile(r"^#{1,6} .+(?:\n\s*#{1,6} .+)+", re.MULTILINE)
QUOTED = r"\"([^\"\n]+)\"|[“„]([^“”\n]+)[”“]|«([^»\n]+)»|[「『]([^」』\n]+)[」』]|['‘]([^\n]+?)['’](?!\w)"
AND = r"(?:and|und|y|et|e)"
QUOTED_LIST = re.compile(rf"(?:(?:{QUOTED})(?:[ ,;、，和]|{AND} )*)+")
SENTENCE = re.compile(r"(?:[^.\n。!]|(?<=\b\d)\.|(?<=\b[A-Z])\.(?= [a-z]|\w)|(?<=\bvs)\.|\.(?=\w))+")
AFTER_LIST = re.compile(r"(?i),? in (?:this|that) order$|[等这]?[两三四五六七八九\d]个?(?:部分|章节|小节)[来撰]?写?$")
NUMBER = re.compile(r"(?:^|[ ,;]{1,3})\(?\d{1,2}[.)] ")
CLAUSE = re.compile(r"§? ?\d{1,3}(?:\.\d+)*[A-Za-z]?(?:\(\w+\))*")
LONGEST = 400


class HeadingRequest(NamedTuple):
    # The question without the request.
    subject: str
    # As in a template: a heading, then optionally a colon and what belongs under it.
    outline: list[str]


def heading_request(question: str) -> HeadingRequest:
    text = question.replace("\r\n", "\n")
    for cue in CUE.finditer(text):
        lines, end = listed(text, cue.end())
        if outline := cleaned(lines):
            return HeadingRequest(without(text, cue.start(), end), outline)
    if block := MARKDOWN_OUTLINE.search(text):
        return HeadingRequest(without(text, *block.span()), cleaned(block[0].splitlines()))
    return HeadingRequest(question, [])


def listed(text: str, start: int) -> tuple[list[str], int]:
    """The items of the list that starts here, and where it ends."""
    if block := MARKED_LINES.match(text, start) or PLAIN_LINES.match(text, start):
        lines = block[0].strip().splitlines()
        return (lines if len(lines) > 1 else items_of(lines[0])), block.end()
    if quoted := QUOTED_LIST.match(text, start):
        return ["".join(groups).rstrip(",") for groups in re.findall(QUOTED, quoted[0])], quoted.end()
    if sentence := SENTENCE.match(text, start):
        items = items_of(AFTER_LIST.sub("", sentence[0].rstrip("?？ ")))
        return (items if len(items) > 1 else []), sentence.end()
    return [], start


def items_of(line: str) -> list[str]:
    if NUMBER.match(line):
        return [re.sub(rf",? {AND}$", "", item) for item in NUMBER.split(line)]
    if len(items := re.split(r"[;；|]| / ", line)) == 1:
        items = re.split(r"[,，、](?![^(]*\))", line)
        if not re.match(rf" ?{AND} ", items[-1]):
            items[-1:] = re.split(rf" {AND} |(?<=\w\w)(?:和|以及)(?=\w\w)", items[-1], maxsplit=1)
    return [re.sub(rf"^\s*{AND} ", "", item) for item in items]


def cleaned(lines: list[str]) -> list[str]:
    """Nothing if the items are not headings: "sections: 4, 5 and 9"."""
    items = [item for line in lines if (item := re.sub(rf"^{MARKER}", "", line.strip()).strip(' *"“”.,;。'))]
    if all(CLAUSE.fullmatch(item) for item in items):
        return []
    return [(item[0].upper() + item[1:] if item.split()[0].islower() else item)[:LONGEST] for item in items]


def without(text: str, start: int, end: int) -> str:
    before = re.sub(r"(?i)\b(?:and )?(?:please|and)$", "", text[:start].rstrip()).rstrip(" \n,，")
    after = re.sub(r"^[^，。\n]{0,6}(?:标题|章节|部分)[^，。\n]{0,6}", "", text[end:])
    return f"{before} {after.lstrip(' .。')}".strip()
