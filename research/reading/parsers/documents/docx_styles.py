"""How the runs and the list numbers of a DOCX look."""

from research.reading.parsers.documents.marks import CHINESE, LOWERED, PADDED, RAISED, RAISED_BY, TICKS, Look
from research.reading.parsers.documents.package import Element, attribute, local, sibling_tag

SCRIPTS = {"superscript": RAISED, "subscript": LOWERED}
NUMBER_MARKS = {"decimalZero": PADDED} | dict.fromkeys(
    ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand"), CHINESE
)


class Styles:
    def __init__(self, part: Element) -> None:
        self.styles = {attribute(style, "styleId"): style for style in part.iterfind("{*}style")}
        self.known: dict[str, dict[str, Element]] = {}

    def properties(self, name: str) -> dict[str, Element]:
        if name not in self.known:
            self.known[name] = {}
            if (style := self.styles.get(name)) is not None:
                inherited = self.properties(value(style, "{*}basedOn"))
                self.known[name] = inherited | children(style, "pPr") | children(style, "rPr")
        return self.known[name]

    def look(self, run: Element, is_on_paper: bool) -> Look:
        """`is_on_paper`: no picture or colour can lie behind the page's text."""
        paragraph, own = children(next(run.iterancestors("{*}p"), run), "pPr"), children(run, "rPr")
        found = self.properties(attribute(paragraph.get("pStyle"), "val")) | paragraph
        found |= self.properties(attribute(own.get("rStyle"), "val")) | own
        is_unseen = is_on_paper and is_white(found) and next(run.iterancestors("{*}tc"), None) is None
        height = attribute(found.get("position"), "val")
        is_lifted = height.isdigit() and int(height) >= RAISED_BY
        return Look(
            is_gone=is_unseen or any(is_on(found.get(name)) for name in ("vanish", "strike", "dstrike")),
            script=SCRIPTS.get(attribute(found.get("vertAlign"), "val"), RAISED if is_lifted else ""),
            font=attribute(found.get("rFonts"), "ascii") or attribute(found.get("rFonts"), "hAnsi"),
        )


def children(element: Element, name: str) -> dict[str, Element]:
    return {local(child.tag): child for group in element.iterchildren(f"{{*}}{name}") for child in group}


def is_white(found: dict[str, Element]) -> bool:
    return attribute(found.get("color"), "val").upper() == "FFFFFF" and not found.keys() & {"shd", "highlight"}


def value(element: Element, path: str) -> str:
    return attribute(element.find(path), "val")


def is_on(switch: Element) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def show_numbers(numbering: Element) -> None:
    """anydoc drops bullets, also those that are ticks, and knows few kinds of numbers."""
    for level in numbering.iterfind(".//{*}lvl/{*}lvlText/.."):
        label, kind = level.find("{*}lvlText"), level.find("{*}numFmt")
        text = attribute(label, "val")
        if attribute(kind, "val") == "bullet":
            bullet = Look(font=attribute(level.find("{*}rPr/{*}rFonts"), "ascii")).show(text)
            if bullet in TICKS:
                text = bullet
                kind.set(sibling_tag(kind, "val"), "decimal")
        for other in level.getparent().iterfind("{*}lvl"):
            place = f"%{int(attribute(other, 'ilvl') or 0) + 1}"
            text = text.replace(place, NUMBER_MARKS.get(value(other, "{*}numFmt"), "") + place)
        label.set(sibling_tag(label, "val"), text)
