"""A page's equations, as simple text where that says all, and otherwise as TeX between dollar signs."""

import re
from typing import Any

from lxml import etree

from research.reading.text import one_line

# KaTeX, MathJax and MediaWiki give an equation twice: as MathML that is hidden, and drawn.
WRAPPERS = {"katex", "mwe-math-element", "MathJax"}
TEX_IN_TEXT = etree.XPath(r"//text()[contains(., '\(') or contains(., '\[') or contains(., '$$')]")
DELIMITED = re.compile(r"\\\((.{1,1000}?)\\\)|\\\[(.{1,1000}?)\\\]|\$\$([^$]{1,1000})\$\$", re.S)
SIGNS = {r"\times": "×", r"\cdot": "·", r"\pm": "±", r"\approx": "≈", r"\%": "%", r"\sim": "~", "{,}": ",", r"\,": " "}
POWER = re.compile(r"(?<=\d)\^\{([-−]?\d+)\}")
SIMPLE = re.compile(r"(?:[^\\{}_^]|(?<=\d)\^[-−]?\d)*")
FORMS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munder": "{0}_{{{1}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "semantics": "{0}",
}


def write_equations(tree: Any) -> None:
    for math in list(tree.iter("math")):
        source = math.xpath("string(.//annotation[@encoding='application/x-tex'])") or math.get("alttext", "")
        wrappers = (up for up in math.iterancestors() if WRAPPERS.intersection(up.get("class", "").split()))
        replace(next(wrappers, math), written(source or tex_of(math)))
    for script in tree.xpath("//script[starts-with(@type, 'math/tex')]"):
        replace(script, written(script.text or ""))
    for image in tree.xpath("//img[@alt][contains(@class, 'latex') or contains(@class, 'math')]"):
        replace(image, written(image.get("alt").strip("$")))
    for text in TEX_IN_TEXT(tree):
        element = text.getparent()
        if text.is_tail or element.tag not in ("script", "style", "code", "pre"):
            setattr(element, "tail" if text.is_tail else "text", DELIMITED.sub(with_dollars, text))


def with_dollars(match: re.Match[str]) -> str:
    return written(match[match.lastindex or 0])


def replace(element: Any, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text


def written(tex: str) -> str:
    tex = re.sub(r"^\{\\(?:display|text)style (.*)\}$", r"\1", one_line(tex)).strip()
    simple = POWER.sub(r"^\1", re.sub(r"\\[a-z]+|\\.|\{,\}", lambda sign: SIGNS.get(sign[0], sign[0]), tex))
    return simple if SIMPLE.fullmatch(simple) else f"${tex}$"


def tex_of(node: Any) -> str:
    text = one_line(node.text or "").strip("\u2061\u2062\u2063")
    if not len(node):
        text = re.sub(r"[{}%$#&_]", r"\\\g<0>", text)
        return rf"\text{{{text}}}" if node.tag in ("mtext", "mi") and len(text) > 1 else text
    parts = [tex_of(child) for child in node if node.tag != "mphantom"]
    if node.tag in FORMS:
        if node.tag.startswith("msu") and len(node[0]) > 1 and not parts[0].endswith((")", "]")):
            parts[0] = f"{{{parts[0]}}}"
        return FORMS[node.tag].format(*parts, "", "")
    match node.tag:
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mfenced":
            return f"{node.get('open', '(')}{','.join(parts)}{node.get('close', ')')}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    return (" & " if node.tag == "mtr" else "").join(parts)
