"""Write out what a page says by position or picture: raised figures, list numbers, ticks and filled fields."""

import re
from typing import Any

from research.reading.parsers.html.equations import replace
from research.reading.parsers.html.styles import Style, script_tag
from research.reading.parsers.notation import lowered, numeral, raised
from research.reading.text import one_line

SIGNS = {
    "✗": re.compile(r"\b(cross|times|xmark|x-mark|x-circle|(icon|bi|lucide)-x|close|cancel|clear|remove|no)\b"),
    "✓": re.compile(r"\b(check|checkmark|tick|done|yes|ok)\b"),
}
SAYS_YES_OR_NO = re.compile(r"yes|no|(not |un)?(included|available|supported)|[^\w\s]{1,3}", re.I)
NUMERALS = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "decimal": "1"}
NUMERALS |= {"lower-roman": "i", "upper-roman": "I", "none": "", "disc": ""}


def write_notation(tree: Any, styles: dict[Any, Style]) -> None:
    for element, style in styles.items():
        if element.tag in ("span", "font"):
            element.tag = script_tag(style) or element.tag
        generated = style.get("::before", "") + style.get("::after", "")
        if element.tag != "a" and (sign := re.search(r"[✓✔✗✘✕]|\\(271[3-8])", generated)):
            element.text = f"{chr(int(sign[1], 16)) if sign[1] else sign[0]} {element.text or ''}"
    for element in list(tree.iter("sup", "sub")):
        replace(element, shifted(element))
    for field in list(tree.iter("input", "select")):
        replace(field, f" {value} " if (value := value_of(field)) else "")
    for icon in tree.xpath(
        "(//td | //th | //li | //dd)/descendant::*[self::img or self::svg or self::i or self::span]"
    ):
        if sign_text := meaning(icon):
            replace(icon, f" {sign_text} ")
    for items in tree.iter("ol"):
        number_items(items, styles)


def shifted(element: Any) -> str:
    if element.xpath(".//a[contains(@href, '#')] | parent::a[starts-with(@href, '#')]"):
        # A footnote's number would pass for a figure.
        return ""
    text, before = one_line(element.text_content()), text_before(element)
    return lowered(before, text) if element.tag == "sub" else raised(before, text, element.tail or "")


def text_before(element: Any) -> str:
    text = ""
    for _ in range(4):
        previous, parent = element.getprevious(), element.getparent()
        if parent is None or len(text) > 12:
            break
        if previous is not None:
            text, element = previous.text_content()[-20:] + (previous.tail or "")[-20:] + text, previous
            continue
        text, element = (parent.text or "")[-20:] + text, parent
        if parent.tag not in ("span", "font", "b", "i", "small"):
            break
    return text


def value_of(field: Any) -> str:
    kind = field.get("type", "text").lower()
    if field.tag == "select":
        return str(field.xpath("string(.//option[@selected])"))
    if kind in ("checkbox", "radio"):
        return "☐" if field.get("checked") is None else "☑"
    return field.get("value", "") if kind in ("text", "number", "date", "email", "tel") else ""


def meaning(icon: Any) -> str:
    """In a cell that shows nothing else, an icon's label is the cell's text. Elsewhere only yes and no count."""
    names = icon.get("class", "")
    if "material-" in names:
        names = f"icon {icon.text}"
    elif icon.tag in ("i", "span") and (len(icon) or (icon.text or "").strip()):
        return ""
    if next(icon.iterancestors("a", "button"), None) is not None:
        return ""
    label = one_line(icon.get("aria-label") or icon.get("alt") or icon.get("title") or icon.findtext("title") or "")
    cell = next(icon.iterancestors("td", "th"), None)
    is_alone = cell is not None and cell.text_content().strip() == icon.text_content().strip()
    if SAYS_YES_OR_NO.fullmatch(label) or (is_alone and 0 < len(label) < 60):
        return label
    files = [icon.get("src", ""), *(use.get("href") or use.get("xlink:href", "") for use in icon.iter("use"))]
    names = " ".join([names, label, icon.get("data-icon", ""), *(file.rpartition("/")[2][:40] for file in files)])
    names = re.sub(r"\bno-\w+", "", names.lower().replace("_", "-"))
    return next((sign for sign, pattern in SIGNS.items() if pattern.search(names)), "")


def number_items(items: Any, styles: dict[Any, Style]) -> None:
    children = items.findall("li")
    step = 1 if items.get("reversed") is None else -1
    number = integer(items.get("start"), 1 if step > 0 else len(children))
    above = next(items.iterancestors("li"), None)
    for item in children:
        number = integer(item.get("value"), number)
        style = styles.get(items, {}) | styles.get(item, {})
        counter = style.get("::before", "") + style.get("::marker", "")
        declared = re.findall(r"[\w-]+", f"decimal {counter}" if "counter" in counter else style.get("list-style", ""))
        kinds = [item.get("type") or items.get("type", "1"), *(NUMERALS[name] for name in declared if name in NUMERALS)]
        if kinds[-1]:
            outer = above.get("data-number", "") if above is not None else ""
            is_nested = "counters(" in counter or counter.count("counter(") > 1
            item.set("data-number", f"{outer if is_nested else ''}{numeral(number, kinds[-1])}.")
        number += step


def integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,9}", text) else default
