"""Which of a page's lines are its main text.

trafilatura finds where the text is, but drops lists, standfirsts, questions and posts. So it only marks lines, and
we take those and all else in that part of the page which is not furniture.
"""

import re
from collections import Counter
from functools import cache
from typing import Any

import trafilatura
from trafilatura.settings import Extractor

from research.reading.parsers.html.lines import HEADINGS, Line
from research.reading.parsers.html.tables import FLAT

MIN_TEXT = 30
# A text this short with comments below it is a question with answers.
SHORT_POST = 700
# Of a notice shorter than this, every line counts.
MIN_ARTICLE = 400
# Past this size a text is an article, and loose labels around it are taken for furniture.
ARTICLE = 1200
DATELINE = re.compile(r"(?i:(first )?published|updated|posted|written by|copyright|https?:)|By [A-Z]")
POINTER = re.compile(
    r"(related|read (more|also|next)|also read|see (also|more)|you m\w+ also like|don.t miss)[\w ]{0,12}(:|\W*$)"
    r"|(more|watch|photos?|video):",
    re.I,
)
APPEAL = re.compile(
    r"\b(follow [\w @]{1,30} on|subscribe|sign up|join our|newsletter|click(ing)? here|reached at)\b", re.I
)
# In ASCII, since one wider character makes all work on its text slower.
MARK = re.compile(r"\^([0-9]+)`")
FURNITURE_TAGS = {"nav", "aside", "footer", "dialog", "textarea"}
FURNITURE_ROLES = {"navigation", "complementary", "contentinfo", "banner", "dialog", "search", "menu", "toolbar"}
FURNITURE = re.compile(
    r"\b(ads?|advert\w*|sponsor\w*|shar(e|ing)\w*|social(?! embed)|related\w*|newsletter|subscribe|sidebar|breadcrumbs?"
    r"|nav|navbar|navigation|pagination|cookies?|consent|modal|popup|footer|trending|toolbar|respond)\b"
)
# Beside an article these are furniture too. On a page about a product or an event they may be the point.
ARTICLE_FURNITURE = re.compile(
    r"\b(promo\w*|recommend\w*|subscri\w+|signup|widget|menu|tags|caption|cutline|credits?|gallery|slideshow|video"
    r"|player|byline|meta|author|bio|date|timestamp|teaser|popular)\b"
)
BOX = re.compile(r"note|warning|notice|callout|admonition|fact|infobox")
NOTE = re.compile(r"[*†‡]|(Notes?|Correction|Update):|(Figure|Fig\.|Table|Chart) \d")
PART_OF_TEXT = "parent::blockquote or (self::aside and not(.//a) and (.//li or .//td or .//dd))"
COMMENTS = re.compile(r"comment(?!ary)|disqus|\brepl(y|ies)\b")
POST = re.compile(r"comment(?!ary)|comtr|\b(post|reply|answer|message|review)(\b|cell|container|bit)")
AUTHOR = re.compile(r"author|user ?(name|details)?\b|poster|byline|creator|\bfn\b")
THREAD_TYPE = re.compile(r"DiscussionForumPosting|QAPage")
THREAD_ADDRESS = re.compile(r"forum|discuss|community|viewtopic|[/.](show)?threads?\b|/(t|questions|comments|issues)/")


def main_lines(tree: Any, lines: list[Line], url: str, declared_types: str) -> list[Line]:
    found = marked_by_trafilatura(tree, lines)
    core = holder(found or lines, tree)
    page = Page(core, found)
    size = sum(len(line.text) for line in found)
    scope = page.scope()
    is_thread = (
        THREAD_TYPE.search(declared_types)
        or THREAD_ADDRESS.search(url)
        or (size < SHORT_POST and len(find_posts(tree)) > 1)
        or any(len(like_siblings(part)) > 1 and POST.search(names_of(part)) for part in page.spine)
    )
    posts = Page(core, found, find_posts(tree)) if is_thread else None
    kept = {*found, *standfirst(lines, found, page)}
    among = set(lines[lines.index(found[0]) : lines.index(found[-1])]) if found else set()
    for line in lines:
        if posts and posts.is_in_post(line):
            kept.add(line)
        elif line not in kept and (line in among or page.is_inside(line.block, scope)):
            is_text = page.is_text(line) and (not page.is_article or is_part_of_article(line))
            kept.update([line] if is_text or NOTE.match(line.text) else [])
    for index in reversed(range(len(lines))):
        # A heading above links or a widget.
        if lines[index].block.tag in HEADINGS and kept.isdisjoint(lines[index + 1 : index + 4]):
            kept.discard(lines[index])
    chosen = [line for line in lines if line in kept]
    return chosen if posts or size < MIN_ARTICLE else without_appeals(chosen, page)


def marked_by_trafilatura(tree: Any, lines: list[Line]) -> list[Line]:
    unmarked = []
    for number, line in enumerate(lines):
        _, element, side = max(line.pieces, key=lambda piece: len(piece[0].strip()))
        unmarked.append((element, side, text := getattr(element, side)))
        setattr(element, side, f"{(text or '').replace('`', '~')}^{number}`")
    document: Any = trafilatura.bare_extraction(tree, options=extractor())
    numbers = set(MARK.findall("".join(document.body.itertext()))) if document else set()
    for element, side, text in reversed(unmarked):
        setattr(element, side, text)
    return [line for number, line in enumerate(lines) if str(number) in numbers]


@cache
def extractor() -> Extractor:
    # With the format "python" it would also write the text out, which we have no use for.
    options = Extractor(output_format="txt", fast=True, comments=False)
    # Below this size trafilatura falls back on the whole page's text, menus included.
    options.min_extracted_size = MIN_TEXT
    return options


def holder(lines: list[Line], tree: Any) -> Any:
    """The innermost element that holds nearly all of the lines' text."""
    sizes: Counter[Any] = Counter()
    for line in lines:
        sizes[line.block] += len(line.text)
    total = sizes.total()
    for element in reversed(list(tree.iter())):
        if size := sizes.get(element):
            if size >= 0.9 * total and element.tag not in ("p", "li", "td", "tr", "table", "ul", "ol", "pre"):
                return element
            sizes[element.getparent()] += size
    return tree


def names_of(element: Any, attributes: str = "class id itemprop") -> str:
    names = " ".join(element.get(attribute, "") for attribute in attributes.split())
    return re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z])", " ", names).lower()


def like_siblings(element: Any) -> list[Any]:
    parent, kind = element.getparent(), element.get("class", "").split()[:1]
    siblings = [] if parent is None else parent.findall(element.tag)
    return [sibling for sibling in siblings if sibling.get("class", "").split()[:1] == kind]


def find_posts(tree: Any) -> set[Any]:
    parts = tree.iter("article", "div", "li", "tr", "section")
    return {part for part in parts if part.tag == "article" or POST.search(names_of(part))}


class Page:
    def __init__(self, core: Any, found: list[Line], posts: set[Any] | None = None) -> None:
        self.core = core
        self.spine = [core, *core.iterancestors()]
        # Whatever its name, a part that has paragraphs of the text is none of the furniture.
        self.with_text = {
            *self.spine,
            *(up for line in found if len(line.text) > 80 for up in line.block.iterancestors()),
        }
        self.is_article = sum(len(line.text) for line in found) > ARTICLE
        self.posts = posts or set()
        self.is_furniture = cache(self.looks_like_furniture)

    def scope(self) -> set[Any]:
        """The element with the main text, and its like: further articles, sections or cards."""
        scope = {self.core}
        for part in self.spine:
            if part.tag in ("article", "section") and part.find(".//h1") is None:
                scope.update(like for like in like_siblings(part) if like.find(".//h1") is None)
            if part.tag == "main" or part.get("role") == "main":
                return scope | {part} if not self.is_article else scope
        return scope

    def is_inside(self, block: Any, parts: set[Any]) -> bool:
        return block in parts or not parts.isdisjoint(block.iterancestors())

    def is_text(self, line: Line) -> bool:
        is_link = line.linked > 0.6 * len(line.text) and not is_folded_question(line)
        return not is_link and not is_button(line) and not self.is_beside(line.block)

    def is_in_post(self, line: Line) -> bool:
        if not self.is_inside(line.block, self.posts) or self.is_beside(line.block):
            return False
        named = (f"{names_of(part)} {names_of(part.getparent())}" for _, part, _ in line.pieces)
        return self.is_text(line) or any(map(AUTHOR.search, named))

    def is_beside(self, block: Any) -> bool:
        return any(map(self.is_furniture, [block, *block.iterancestors()]))

    def looks_like_furniture(self, element: Any) -> bool:
        if element in self.with_text or element.get(FLAT) is not None:
            return False
        # The id of a section or paragraph tells its subject.
        names = names_of(element) if element.tag in ("div", "ul", "ol") else names_of(element, "class")
        if self.posts and (AUTHOR.search(names) or re.search("meta|date", names)) and element.tag != "nav":
            return not self.is_inside(element, self.posts)
        if element.tag == "figcaption":
            return self.is_article and element.getparent().find(".//table") is None
        if element.tag in ("aside", "footer") and (BOX.search(names) or element.xpath(PART_OF_TEXT)):
            return False
        if self.is_article and ARTICLE_FURNITURE.search(names):
            return True
        is_named = FURNITURE.search(names) or (not self.posts and COMMENTS.search(names))
        return bool(element.tag in FURNITURE_TAGS or element.get("role") in FURNITURE_ROLES or is_named)


def without_appeals(lines: list[Line], page: Page) -> list[Line]:
    """Sites put their own business among an article's paragraphs: other articles, newsletters, date lines."""
    edges = {*lines[:4], *lines[-5:]}
    kept, pointing = [], False
    for line in lines:
        size = len(line.text)
        is_link = line.linked > 0.9 * size
        points = POINTER.match(line.text) and (line.linked or size < 25)
        pointing = bool(points or (is_link and (pointing or line.text.isupper())))
        appeals = size < 300 and line.linked and APPEAL.search(line.text)
        is_label = page.is_article and size < 80 and page.is_beside(line.block) and not NOTE.match(line.text)
        if not pointing and not (line in edges and (appeals or is_label or (size < 80 and is_dateline(line)))):
            kept.append(line)
    return kept


def is_part_of_article(line: Line) -> bool:
    if line.block.tag in HEADINGS | {"li", "td", "th", "dt", "dd", "pre", "summary", "blockquote", "figcaption"}:
        return True
    is_sentence = line.text.rstrip("\"'”’)")[-1:] in tuple(".!?:。！？：")
    is_paragraph = line.block.tag == "p" and not line.linked and not is_dateline(line)
    return is_sentence or is_paragraph or bool(BOX.search(names_of(line.block)) or re.search("[$€£¥%✓✗☑☐]", line.text))


def is_dateline(line: Line) -> bool:
    return bool(DATELINE.match(line.text)) and not re.search(r"[a-z]{2}\.$|\d\.$", line.text)


def is_folded_question(line: Line) -> bool:
    return all(part.get("href", "#").startswith("#") for part in line.block.iter("a")) and line.text[-1] in "?？"


def is_button(line: Line) -> bool:
    buttons = [part for text, part, side in line.pieces if side == "text" and part.tag == "button"]
    if len(buttons) < sum(bool(text.strip()) for text, _, _ in line.pieces):
        return False
    return line.block.tag not in HEADINGS and not buttons[0].get("aria-expanded") and line.text[-1] not in "?？"


def standfirst(lines: list[Line], found: list[Line], page: Page) -> list[Line]:
    """The sentences between the headline and the text."""
    body = next((line for line in found if line.block.tag != "h1"), None)
    above = lines[: lines.index(body)][-20:] if body else []
    start = max((index for index, line in enumerate(above) if line.block.tag == "h1"), default=len(above))
    return [line for line in above[start + 1 :] if is_lead(line) and page.is_text(line)]


def is_lead(line: Line) -> bool:
    is_caption = line.block.xpath("(ancestor::figure or ../img) and not(../h1)")
    is_worded = len(line.text) > MIN_TEXT or (" " in line.text and line.text.endswith("."))
    return is_worded and not is_caption and not is_dateline(line)
