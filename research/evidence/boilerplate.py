"""Tells what a text says from what surrounds it: reference lists, menus, notices."""

import re

from research.evidence.passages import TITLE_JOINT, is_code, is_row
from research.evidence.sources import Passage, noted

_BACK_MATTER = re.compile(
    r"(?:\d+\.? )?(?:references|bibliography|works cited|further reading|external links|see also|acknowledge?ments"
    r"|(?:table of )?contents|related (?:articles|posts|stories)|literatur(?:verzeichnis)?|einzelnachweise|weblinks"
    r"|siehe auch|referencias|bibliograf[ií]a|enlaces externos|véase también|références|bibliographie|liens externes"
    r"|参考文献|参考资料|外部链接|参见|目录):?"
)
_REFERENCE = re.compile(
    r"arxiv preprint|in proceedings of|\bdoi(?::|\.org)|\bisbn\b|\bpp\. ?\d|\bpages \d+[–-]|archived from the original"
    r"|\bretrieved (?:on )?(?:\d|\w+ \d)|abgerufen am|consultado el|\d\(\d+\): ?\d"
    r"|\. (?:19|20)\d\d[a-d]?\. |\[[jmd]\]\."
)
_REFERENCE_HINTS = ("arxiv", "proceedings", "doi", "isbn", "pp.", "retrieved", "abgerufen", "consultado", "):", "].")
_NOTICES = (
    "all rights reserved", "we use cookies", "uses cookies", "accept cookies", "our newsletter", "sign up for",
    "subscribe to our", "click here", "follow us on", "share this", "enable javascript", "our privacy policy",
    "read more", "getty images", "alle rechte vorbehalten", "verwendet cookies", "derechos reservados",
    "utiliza cookies", "版权所有", "责任编辑", "©",
)  # fmt: skip


@noted
def substance(passage: Passage) -> float:
    """1 for prose and tables, and less for what only points to them."""
    text, title = passage.text, passage.title
    if TITLE_JOINT in title and _BACK_MATTER.fullmatch(title.rpartition(TITLE_JOINT)[2].lower()):
        return 0.2
    lower = text.lower()
    if any(map(lower.__contains__, _REFERENCE_HINTS)) and 350 * len(_REFERENCE.findall(lower)) > max(len(text), 350):
        return 0.2
    if 300 * sum(map(lower.__contains__, _NOTICES)) > len(text):
        return 0.4
    if _is_menu(text):
        return 0.6
    return 1.0


def is_boilerplate(sentence: str) -> bool:
    lower = sentence.lower()
    return any(notice in lower for notice in _NOTICES) or bool(_REFERENCE.search(lower))


def _is_menu(text: str) -> bool:
    lines = text.split("\n")
    if len(lines) < 5 or len(text) > 25 * len(lines):
        return False
    return not any(is_row(line) or is_code(line) or line[-1:] in ".。" or line[-1:].isdigit() for line in lines)
