"""Take out what a page hides or strikes. What a click unfolds stays."""

import re
from typing import Any

from lxml import etree

from research.reading.parsers.html.styles import Style
from research.reading.parsers.notation import BLACKED_OUT

NEVER_SHOWN = ("script", "style", "template", "iframe", "datalist", "rp", "rt", "video", "audio", "del", "s", "strike")
FOLD = re.compile(r"accordi|collaps|faq|answer|tab-?(pane|content)|spoiler|toggle|expand|read-?more|more-text", re.I)
OPENERS = etree.XPath(
    "//@aria-controls | //@data-target | //@data-bs-target | //a/@href[starts-with(., '#')]", smart_strings=False
)
WHITE = {"white", "#fff", "#ffffff", "rgb(255,255,255)"}
BLACK = {"black", "#000", "#000000", "rgb(0, 0, 0)", "rgb(0,0,0)"}
NOTHING = re.compile(r"0(\.0*)?[a-z%]*")
FAR_AWAY = re.compile(r"-(\d{4,}|[5-9]\d\d)")


def drop_unseen(tree: Any, styles: dict[Any, Style]) -> None:
    opened = {name.lstrip("#") for names in OPENERS(tree) for name in names.split()}
    on_white = is_plain_white(tree)
    etree.strip_elements(tree, *NEVER_SHOWN, with_tail=False)
    spoken = []
    for element in [element for element in tree.iterdescendants() if element in styles and element.tag != "body"]:
        style = styles[element]
        if "line-through" in style.get("text-decoration", "") or is_unreadable(element, style, on_white):
            is_blacked_out = {style.get("color"), style.get("background-color", style.get("background"))} <= BLACK
            element.clear(keep_tail=True)
            element.text = BLACKED_OUT if is_blacked_out else None
        elif is_hidden(style):
            if not is_folded(element, opened) and not awaits_script(element):
                drop(element)
        elif is_off_screen(style):
            spoken.append(element)
    for element in spoken:
        if not names_an_icon(element):
            drop(element)


def drop(element: Any) -> None:
    """Emptied in place, since lxml would join texts at a cost that grows with them."""
    element.clear(keep_tail=True)
    element.tag = "span"


def is_hidden(style: Style) -> bool:
    is_flat = NOTHING.fullmatch(style.get("max-height", style.get("height", ""))) and style.get("overflow") == "hidden"
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("mso-hide") == "all"
        or bool(is_flat and not any(name.startswith("padding") for name in style))
    )


def is_unreadable(element: Any, style: Style, on_white: bool) -> bool:
    """Children may set their own size and colour, and what is transparent may be about to fade in."""
    if len(element) and any(child.tag not in ("b", "i", "em", "strong", "br") for child in element):
        return False
    colour = style.get("color", "").replace(" ", "")
    ground = style.get("background-color", style.get("background", "")).replace(" ", "")
    moves = any(name.startswith(("transition", "animation", "transform")) for name in style)
    return bool(
        NOTHING.fullmatch(style.get("font-size", ""))
        or (style.get("opacity") == "0" and not moves)
        or (colour == "transparent" and not any(name.endswith("background-clip") for name in style))
        or (colour.startswith(("#", "rgb", "black")) and colour == ground)
        or (colour in WHITE and (on_white or ground in WHITE))
    )


def is_plain_white(tree: Any) -> bool:
    painted = "//link[@rel='stylesheet'] | //@bgcolor | //@background | //style[contains(., 'background')]"
    return not tree.xpath(f"boolean({painted} | //@style[contains(., 'background')])")


def is_off_screen(style: Style) -> bool:
    is_clipped = re.match(r"rect\(\s*[01](px)?[ ,)]", style.get("clip", "")) or style.get("clip-path") == "inset(50%)"
    return bool(is_clipped) or any(FAR_AWAY.match(style.get(side, "")) for side in ("left", "top", "text-indent"))


def names_an_icon(element: Any) -> bool:
    """Words for screen readers, in a cell that shows only a picture."""
    cell = next(element.iterancestors("td", "th"), None)
    return cell is not None and cell.text_content().strip() == element.text_content().strip()


def is_folded(element: Any, opened: set[str]) -> bool:
    if element.get("id") in opened or element.get("role") == "tabpanel" or element.get("hidden") == "until-found":
        return bool(element.get("role") != "dialog")
    if FOLD.search(element.get("class", "")):
        return True
    before = element.getprevious()
    if before is None or before.tag in ("td", "th", "tr"):
        return False
    opens = before.tag in ("button", "dt", "summary", "label") or before.get("onclick") or before.get("aria-expanded")
    is_question = before.tag != "p" and before.text_content().rstrip(" \n+").endswith(("?", "？"))
    return bool(opens or is_question or before.find("button[@aria-expanded]") is not None)


def awaits_script(element: Any) -> bool:
    """Some sites send the whole page hidden, and show it once it has loaded. React names such parts S:0, S:1..."""
    holds_page = element.tag == "main" or next(element.iter("h1"), None) is not None
    return element.get("id", "").startswith("S:") or (holds_page and next(element.iter("p"), None) is not None)
