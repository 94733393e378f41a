"""What python-docx has no calls for: our styles, links, bookmarks, list numbering and writing direction."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from string import Template
from typing import Any

import docx
from docx.document import Document as WordFile
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm, Pt
from docx.text.paragraph import Paragraph

from research.publishing.document import Document
from research.publishing.formats.word_formulas import add_formula
from research.publishing.formulas import pieces
from research.publishing.text import RTL_LETTER, Run
from research.report.phrases import base_language

STYLES = Path(__file__).with_name("styles") / "word.xml"
TEXT_WIDTH = Cm(16.2)
EAST_ASIAN = {"zh": ("zh-CN", "Microsoft YaHei"), "ja": ("ja-JP", "Yu Gothic"), "ko": ("ko-KR", "Malgun Gothic")}
# Word does not work direction out from the letters: each right-to-left stretch must be a run that says so.
RTL_STRETCH = re.compile(rf"((?:{RTL_LETTER.pattern}[\W]*)+)")
LTR_STRETCH = re.compile(r"([A-Za-z0-9À-ԯ](?:[ -~À-ԯ]*[A-Za-z0-9À-ԯ/%])?)")


def blank_file(document: Document) -> WordFile:
    file = docx.Document()
    file.styles.element[:] = parse_xml(styles(document))
    # The library's template also brings a preview of another document and a second set of styles.
    for relations in (file.part.rels, file.part.package.rels):
        for key in [key for key, part in relations.items() if part.reltype.endswith(("thumbnail", "WithEffects"))]:
            del relations[key]
    section = file.sections[0]
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(2.4)
    number = add(section.footer.paragraphs[0]._p, "fldSimple", instr="PAGE")
    add(add(number, "r"), "t").text = "1"
    properties = file.core_properties
    properties.title, properties.language = document.title[:255], document.language
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    # Otherwise Word opens the file in "Compatibility Mode".
    for setting in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    return file


def styles(document: Document) -> str:
    language = base_language(document.language)
    east_asian, font = EAST_ASIAN.get(language, EAST_ASIAN["zh"])
    return Template(STYLES.read_text(encoding="utf-8")).substitute(
        latin="en-US" if document.rtl or language in EAST_ASIAN else document.language,
        east_asian=east_asian,
        east_asian_font=font,
        complex=document.language if document.rtl else "ar-SA",
        rtl=int(document.rtl),
        start="right" if document.rtl else "left",
    )


def add(parent: Any, tag: str, **attributes: object) -> Any:
    child = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    parent.append(child)
    return child


def add_typeset(paragraph: Paragraph, run: Run, style: str, rtl: bool) -> None:
    for text, formula in [(run.text, None)] if run.code else pieces(run.text):
        if formula:
            add_formula(paragraph._p, formula)
        else:
            add_run(paragraph, replace(run, text=text), style, rtl)


def add_run(paragraph: Paragraph, run: Run, style: str, rtl: bool) -> None:
    parent = paragraph._p
    if run.link.startswith("#"):
        parent = add(parent, "hyperlink", anchor=bookmark_name(run.link[1:]))
    elif run.link:
        parent = add(parent, "hyperlink")
        parent.set(qn("r:id"), paragraph.part.relate_to(run.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
    style = style or ("Hyperlink" if run.link else "Code" if run.code else "")
    for index, text in enumerate((LTR_STRETCH if rtl else RTL_STRETCH).split(run.text)):
        if text:
            element = add(parent, "r")
            properties = add(element, "rPr")
            if style:
                add(properties, "rStyle", val=style)
            for tag in ["b", "bCs"] * run.bold + ["i", "iCs"] * run.italic + ["rtl"] * (bool(index % 2) != rtl):
                add(properties, tag)
            element.text = text


def set_size(paragraph: Paragraph, points: float) -> None:
    for properties in paragraph._p.xpath(".//w:rPr"):
        properties.sz_val = Pt(points)


def add_bookmark(paragraph: Paragraph, anchor: str, number: int) -> None:
    add(paragraph._p, "bookmarkStart", id=number, name=bookmark_name(anchor))
    add(paragraph._p, "bookmarkEnd", id=number)


def bookmark_name(anchor: str) -> str:
    return anchor.replace("-", "_")


def new_numbering(file: WordFile) -> int:
    """A list of its own, so that it starts at 1 and does not continue the one before."""
    numbering = file.part.numbering_part.element
    (abstract,) = numbering.xpath("w:abstractNum[w:lvl/w:pStyle/@w:val='ListNumber']")
    number = numbering.add_num(int(abstract.get(qn("w:abstractNumId"))))
    number.add_lvlOverride(ilvl=0).add_startOverride(1)
    return int(number.numId)
