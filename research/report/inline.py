"""The inside of a model's line: what is dropped from it, and the little markup that stays."""

import html
import re
from itertools import count

from research.text.formulas import split_formulas

# Every repetition that could be tried from many places is bounded or stops at its own opener, to keep time linear.
CODE = re.compile(r"(?<!`)(`{1,3})([^`\n]+)\1(?!`)")
OTHER_DELIMITERS = re.compile(rf"{CODE.pattern}|\\\((.{{1,300}}?)\\\)|\$\$([^$]{{1,1000}})\$\$")
BOLD = re.compile(r"(?<![A-Za-z0-9*])\*\*(?=[^\s*]|\*[^\s*])((?:[^*]|\*(?!\*))+?\*?)(?<!\s)\*\*(?!\*)")
ITALIC = re.compile(r"(?<![A-Za-z0-9*)\]])\*(?=[^\s*.,/)])([^*]+)(?<![\s(/])\*(?![A-Za-z0-9*])")
UNDERSCORES = re.compile(r"(?<![\w\\}])(__?)(?=[^\W_])([^_\n]+)(?<!\s)\1(?![\w{])")
STRAY_BOLD = re.compile(r"(?<![^\s(])\*{2,}(?=[^\sa-z*])|(?<=[^\s*])\*{2,}(?=[\s.,:;。，]|$)|^\*{2,}$")

TARGET = r"\((?:[^()\n]|\([^()\n]*\))*\)"
IMAGE = re.compile(rf"!\[[^\[\]]*\](?:{TARGET}|\[[^\[\]]*\])")
LINK = re.compile(rf"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]({TARGET})")
ADDRESS_LIKE = re.compile(r"\(\s*(?:<|#|\)|[a-z]+:\S|[^\s)]*/|[\w-]+\.[a-z]{2})", re.I)
URL = re.compile(
    r"<?(?:(?:https?|ftps?|file|wss?)://|(?<![a-z])(?:www\.|mailto:))"
    r"(?:[^\s<>()\[\]\"*|\u3000-\u303f\uff00-\uffef\ue000-\uf8ff]|\([^\s()]*\))*(?<![.,;:!?'”])>?",
    re.I,
)
HIDDEN = re.compile(r"<!--.*?(?:-->|$)|<(script|style)>.*?(?:</\1>|$)", re.I | re.S)
TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*)(\s+[\w:-]+\s*=[^<>]*|\s*)/?>")
BREAKING_TAGS = {"br", "p", "div", "li", "ul", "ol", "tr", "td", "th", "hr", "table", "blockquote", "details"}
BREAKING_TAGS |= {"summary", "section", "center", "h1", "h2", "h3", "h4", "h5", "h6", "tbody", "thead", "pre"}
INLINE_TAGS = {"a", "b", "i", "u", "s", "em", "strong", "span", "sup", "sub", "small", "mark", "code", "cite", "font"}
INLINE_TAGS |= {"img", "svg", "iframe", "script", "style", "del", "ins", "kbd", "form", "video", "audio", "embed"}
ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{2,6}|#x[0-9a-f]{2,5});", re.I)
ESCAPE = re.compile(r"\\([$_%&#|~.*+<>-])")
INVISIBLE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\uf8ff]")
# What a removed address or image leaves behind.
GONE = "\x00"
HOLE = re.compile(r" ?[(（](?:(?:see|source|at|via):?)?[\x00 ,;]*\x00[ ,;]*[)）]| ?\x00(?=[ .,;:!?]|$)|\x00", re.I)

# Code and formulas are set aside behind this character while the prose around them is worked on.
CODE_SPAN = "\ue000"


def plain(text: str) -> str:
    """A sentence's text without its bold, italic and code markup."""
    if "*" not in text and "`" not in text and CODE_SPAN not in text:
        return text
    prose, aside = set_aside(text.replace(CODE_SPAN, ""))
    spans = (span.strip("`") for span in aside)
    return re.sub(CODE_SPAN, lambda _: next(spans), ITALIC.sub(r"\1", BOLD.sub(r"\1", prose)))


def set_aside(text: str) -> tuple[str, list[str]]:
    """The prose, and its code and formulas, each between single backticks or dollar signs."""
    prose, aside = [], []
    for index, part in enumerate(CODE.split(text)):
        if index % 3 == 0:
            pieces = split_formulas(part)
            prose += pieces[::2]
            aside += pieces[1::2]
        elif index % 3 == 2:
            aside.append(f"`{part}`")
    return CODE_SPAN.join(prose), aside


def visible(text: str) -> str:
    return INVISIBLE.sub("", text)


def tidy(text: str) -> tuple[str, list[str]]:
    """One line of prose without links, images or HTML, and the code and formulas that were set aside from it."""
    text = HIDDEN.sub(lambda match: match[0] if text[match.start() - 1 : match.start()] == "`" else "", visible(text))
    # Code inside an image or an address goes with it, so each span carries its number until the end.
    text, code = set_aside(OTHER_DELIMITERS.sub(_with_dollars, text))
    numbers = count()
    text = re.sub(CODE_SPAN, lambda _: f"{CODE_SPAN}{next(numbers)}{CODE_SPAN}", text)
    text = ENTITY.sub(lambda match: visible(html.unescape(match[0])), ESCAPE.sub(r"\1", text))
    text = LINK.sub(_link_text, IMAGE.sub(GONE, TAG.sub(_tag, text)))
    text = without_addresses(UNDERSCORES.sub(_asterisks, text))
    numbered = re.compile(rf"{CODE_SPAN}(\d+){CODE_SPAN}")
    return numbered.sub(CODE_SPAN, text), [code[int(number)] for number in numbered.findall(text)]


def without_addresses(text: str) -> str:
    return HOLE.sub("", " ".join(URL.sub(GONE, TAG.sub(_tag, text)).split())).strip()


def _with_dollars(match: re.Match[str]) -> str:
    written = f"${(match[3] or match[4] or '').strip()}$"
    return written if len(split_formulas(written)) > 1 else match[0]


def _tag(match: re.Match[str]) -> str:
    name = match[1].lower()
    has_attributes = "=" in match[2]
    # A single capital is a type parameter, as in List<T> or Pair<A>.
    if len(name) == 1 and match[1].isupper() and not has_attributes:
        return match[0]
    if name in BREAKING_TAGS:
        return " "
    return "" if name in INLINE_TAGS or has_attributes or match[0].startswith("</") else match[0]


def _link_text(match: re.Match[str]) -> str:
    text, target = match.groups()
    if not ADDRESS_LIKE.match(target):
        return match[0]
    return f"[{text}]" if re.fullmatch(r"\^?[pP]?\d+", text) else text


def _asterisks(match: re.Match[str]) -> str:
    is_python_name = match[1] == "__" and match[2].isalpha() and match[2].islower()
    stars = "*" * len(match[1])
    return match[0] if is_python_name else f"{stars}{match[2]}{stars}"
