"""A formula as an equation that Word can edit."""

from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from research.publishing.formulas import LEAVES, Formula
from research.publishing.text import printable

# For each MathML tag, Word's, and the names of its parts.
FORMS = {
    "mfrac": ("f", "num", "den"),
    "msup": ("sSup", "e", "sup"),
    "msub": ("sSub", "e", "sub"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munderover": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
GROUPS = {"mtable": "m", "mtr": "mr", "mtd": "e"}


def add_formula(paragraph: Any, formula: Formula) -> None:
    draw(add(paragraph, "oMath"), formula)


def add(parent: Any, tag: str) -> Any:
    parent.append(child := OxmlElement(f"m:{tag}"))
    return child


def draw(parent: Any, formula: Formula) -> None:
    parts = formula.parts
    if formula.tag in LEAVES:
        run = add(parent, "r")
        if formula.tag == "mtext" or len(formula.text) > 1:
            add(add(run, "rPr"), "sty").set(qn("m:val"), "p")
        add(run, "t").text = printable(formula.text)
    elif formula.tag in FORMS:
        tag, *names = FORMS[formula.tag]
        element = add(parent, tag)
        for name, part in zip(names, parts, strict=True):
            draw(add(element, name), part)
    elif formula.tag == "mroot":
        root = add(parent, "rad")
        draw(add(root, "deg"), parts[1])
        draw(add(root, "e"), parts[0])
    elif formula.tag == "msqrt":
        root = add(parent, "rad")
        add(add(root, "radPr"), "degHide").set(qn("m:val"), "1")
        add(root, "deg")
        draw(add(root, "e"), Formula("mrow", parts=parts))
    else:
        element = add(parent, GROUPS[formula.tag]) if formula.tag in GROUPS else parent
        for part in parts:
            draw(element, part)
