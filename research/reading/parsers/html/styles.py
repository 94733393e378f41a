"""The few styles that change what a page says, from its own rules. Style sheets in other files are not fetched."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list

from research.messages import msg
from research.reading.types import Unreadable

Style = dict[str, str]

SCREEN_PIXELS = 1280
# Matching a selector takes time with the depth of an element to the power of the selector's parts.
MAX_PARTS = 4
MAX_DEPTH = 60
MAX_SECONDS = 10
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
RELEVANT = re.compile(r"display|visib|text-deco|list-style|clip|vertical-a|opacity|font-size|content|color|:\s*[-0]")
# A rule that hides, strikes, raises, numbers or ticks.
TELLING = re.compile(
    r"line-through|list-style[^;]*(?:alpha|latin|roman)|counter|[✓✔✗✘✕]|\\271[3-8]|(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|clip"
    r"|vertical-align\s*:\s*su|top\s*:\s*-?0?\.[3-6]\d*em"
    r"|(?:opacity|font-size|(?:max-)?height)\s*:\s*0(?!\.)|(?:left|top|text-indent)\s*:\s*-\d{3}"
    r"|color\s*:\s*transparent|^\s*color\s*:\s*(?:white|#fff))",
    re.I,
)
SHIFT = re.compile(r"-?0?\.[3-6]\d*em")
OVERRULING = re.compile(r"display|visibility|text-decoration|list-style|opacity", re.I)
NAMES = re.compile(r"[.#]([\w-]+)(?![\w\\-])")
# What these names mean in the common frameworks, whose rules are in other files.
CLASSES = {
    name: style
    for names, style in (
        ("hidden hide d-none is-hidden u-hidden display-none", {"display": "none"}),
        ("tooltiptext tooltip-text tooltip-content popover hovercard rollover-block", {"display": "none"}),
        ("invisible", {"visibility": "hidden"}),
        ("sr-only visually-hidden visuallyhidden screen-reader-text a-offscreen", {"clip": "rect(0)"}),
        ("list-none list-unstyled list-inline", {"list-style": "none"}),
    )
    for name in names.split()
}
STRUCK_CLASS = re.compile(
    r"(?:^|[\s_-])(?:line-?through|strike(?:d|-?through|-?out)?|struck|crossed-out|(?:old|was)[_-]*price"
    r"|price[_-]*(?:old|was))(?:\s|$)",
    re.I,
)
INLINE = {"span", "a", "b", "i", "em", "strong", "small", "bdi", "font"}
SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table|visible)")


def styles_of(tree: Any) -> dict[Any, Style]:
    """What is declared for each element, without what it inherits. Generated text is "::before" or "::after"."""
    ruled = dict(matched_rules(tree))
    styles = {}
    for element in {*ruled, *tree.xpath("//@style/.. | //@class/.. | //@hidden/..")}:
        declared = [*ruled.get(element, []), *declarations(element.get("style", ""))]
        style = customary(element)
        for name, value in sorted(declared, key=lambda pair: "!" in pair[1]):
            style[name] = value.partition("!")[0].strip()
        if style:
            styles[element] = style
    return styles


def script_tag(style: Style) -> str:
    """Which of sup and sub the style stands for, if any."""
    if style.get("position") == "relative" and "font-size" in style and SHIFT.fullmatch(top := style.get("top", "")):
        return "sup" if top.startswith("-") else "sub"
    return {"super": "sup", "sub": "sub"}.get(style.get("vertical-align", ""), "")


def customary(element: Any) -> Style:
    style = {} if element.get("hidden") is None else {"display": "none"}
    classes = element.get("class", "")
    for name in classes.split():
        if name in CLASSES and not SHOWN_WHEN_WIDE.search(classes):
            style |= CLASSES[name]
    # A block of that name may be about a strike.
    if (element.tag in INLINE or "through" in classes or "price" in classes) and STRUCK_CLASS.search(classes):
        style["text-decoration"] = "line-through"
    return style


def declarations(block: str) -> list[tuple[str, str]]:
    pairs = (declaration.partition(":") for declaration in block.lower().split(";"))
    return [(name.strip().removesuffix("-line").removesuffix("-type"), value) for name, _, value in pairs if value]


def matched_rules(tree: Any) -> Iterator[tuple[Any, list[tuple[str, str]]]]:
    """Only elements that a telling rule may be about are matched, and only with the rules that may be about them."""
    sheets = [sheet.text or "" for sheet in tree.iter("style") if suits_screen(sheet.get("media", ""))]
    if not (found := [rule for sheet in sheets for rule in rules(sheet)]):
        return
    by_name: dict[str, list[Any]] = defaultdict(list)
    for element in tree.iter():
        for name in names_of(element):
            by_name[name].append(element)
    usable = [
        (selector, block)
        for selectors, block in found
        for selector in selectors.split(",")
        if all(name in by_name for name in NAMES.findall(selector.partition(":not(")[0])) and is_simple(selector)
    ]
    subjects = {"ol", *(subject(selector) for selector, block in usable if TELLING.search(block))}
    wanted = {element for name in subjects for element in by_name[name]}
    subjects = {name for element in wanted for name in names_of(element)}
    matcher = Matcher()
    for selector, block in usable:
        if subject(selector) in subjects and (OVERRULING.search(block) or TELLING.search(block)):
            with suppress(SelectorError):
                matcher.add_selector(compile_selector_list(selector)[0], declarations(block))
    for wrapper in wrapped(tree, wanted):
        declared = [(pseudo, *pair) for *_, pseudo, pairs in matcher.match(wrapper) for pair in pairs]
        generated = [(f"::{pseudo}", value) for pseudo, name, value in declared if pseudo and name == "content"]
        yield wrapper.etree_element, [(name, value) for pseudo, name, value in declared if not pseudo] + generated


def names_of(element: Any) -> list[str]:
    return ["", element.tag, element.get("id", ""), *element.get("class", "").split()]


def subject(selector: str) -> str:
    """A class, id or tag that every element has which the selector matches."""
    last = re.split(r"[\s>+~]", re.sub(r"\[[^\[\]]*\]|\([^()]*\)", "", selector.strip()))[-1]
    return str([*NAMES.findall(last), *re.findall(r"^\w+", last.lower()), ""][0])


def wrapped(tree: Any, wanted: set[Any]) -> Iterator[Any]:
    deadline, on_the_way = time.thread_time() + MAX_SECONDS, set()
    for element in wanted:
        while (element := element.getparent()) is not None and element not in on_the_way:
            on_the_way.add(element)
    waiting = [(ElementWrapper.from_html_root(tree), 0)]
    while waiting:
        wrapper, depth = waiting.pop()
        if wrapper.etree_element in wanted:
            yield wrapper
        if time.thread_time() > deadline:
            raise Unreadable(msg("Reading it took longer than the limit of %(seconds)s seconds.", seconds=MAX_SECONDS))
        if depth < MAX_DEPTH and wrapper.etree_element in on_the_way:
            waiting += ((child, depth + 1) for child in wrapper.iter_children())


def is_simple(selector: str) -> bool:
    return len(selector) < 200 and 0 < len(re.findall(r"[^\s>+~]+", selector)) <= MAX_PARTS and ":has(" not in selector


def rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Selectors and their declarations. A full parser takes ten times as long as the rest of the page."""
    opened: list[str] = []
    pieces = re.split(r"([{}])", COMMENT.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            opened.append(text.rpartition(";")[2].strip())
        elif opened:
            selectors = opened.pop()
            if RELEVANT.search(text.lower()) and len(opened) < MAX_PARTS and all(map(applies, opened)):
                yield selectors, text


@lru_cache(256)
def applies(group: str) -> bool:
    return group.startswith(("@layer", "@supports (")) or (group.startswith("@media") and suits_screen(group[6:]))


def suits_screen(media: str) -> bool:
    return any(map(suits_desktop, media.lower().split(",")))


def suits_desktop(query: str) -> bool:
    for bound, size, unit in re.findall(r"(min|max)-(?:device-)?width\s*:\s*(\d{1,5})[.\d]*(px|r?em)", query):
        if (int(size) * (1 if unit == "px" else 16) > SCREEN_PIXELS) == (bound == "min"):
            return False
    return not re.search(r"print|speech|portrait|prefers|not |[<>]", query)
