"""A PDF's title, authors and date. What the file states is often left over from a program or a template."""

import re
from contextlib import suppress
from datetime import date

from research.reading.parsers.pdf.breaks import Block
from research.reading.parsers.pdf.paragraphs import Paragraph
from research.reading.parsers.pdf.tables import PageTable
from research.reading.tables.dates import leading_date
from research.reading.tables.grids import is_banner
from research.reading.text import UNSPACED, one_line

PLACEHOLDER_TITLE = re.compile(r"^(untitled|microsoft |powerpoint|slide \d|document\d*$|[\W\d]*$)|\.\w{2,4}$", re.I)
PLACEHOLDER_AUTHOR = re.compile(r"\d|\b(anonymous|unknown|admin(istrator)?|user|owner|author|pc)\b|^[a-z._]*$", re.I)
DATE_LABEL = re.compile(r"^(date|dated|date of issue|issued|published( on)?|datum|fecha|日期)\b[:： ]*", re.I)


def find_title(stated: dict[str, str], first_page: list[Block], size: float) -> str:
    if not PLACEHOLDER_TITLE.search(title := one_line(stated["Title"])):
        return title
    if first_page and isinstance(table := first_page[0], PageTable) and is_banner(table.rows[0]):
        return str(table.rows[0][0])
    paragraphs = [block for block in first_page[:6] if isinstance(block, Paragraph)]
    largest = max((paragraph.size for paragraph in paragraphs), default=0)
    parts = [paragraph.text for paragraph in paragraphs if paragraph.size > max(0.85 * largest, 1.2 * size)]
    # A title of several centred lines comes as several paragraphs.
    is_cut = parts and (UNSPACED.search(parts[0]) or (len(parts[0].split()) < 3 and "".join(parts[:2]).isupper()))
    title = " ".join(parts[: 2 if is_cut else 1])
    return title if len(title) < 200 else ""


def find_authors(stated: dict[str, str], first_page: str) -> list[str]:
    """A login, or the maker of the program that wrote the file, counts only if the first page has it too."""
    programs = f"{stated['Creator']} {stated['Producer']}".split()
    author = one_line(stated["Author"])[:1000]
    is_list = author.count(",") > 1 and all(" " in part.strip() for part in author.split(","))
    names = [name.strip() for name in re.split(r";|, (?:and )?| and " if is_list else ";", author) if name.strip()]
    return [
        name
        for name in names
        if name in first_page or not (PLACEHOLDER_AUTHOR.search(name) or name.split()[0] in programs)
    ]


def find_date(stated: dict[str, str], first_page: str) -> date | None:
    """The one that the first page has on a line of its own. A file is often made years after its text."""
    lines = [line.removeprefix("# ") for line in first_page.split("\n") if len(line) < 60]
    for line in sorted(lines, key=lambda line: not DATE_LABEL.match(line)):
        readings, rest = leading_date(DATE_LABEL.sub("", line).lower())
        if len(days := set(filter(None, readings))) == 1 and not rest.strip():
            return days.pop()
    if (made := re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", stated["CreationDate"])) and made[1] in first_page:
        with suppress(ValueError):
            return date(*map(int, made.groups()))
    return None
