"""A report's pages and files as BibTeX entries, for BibTeX, biblatex and reference managers."""

import re
from hashlib import sha256

from research.publishing.text import one_line, web_address
from research.reading.types import Paper
from research.report.coverage import coverage_lines
from research.report.phrases import phrase
from research.report.report import Reference, Report

# BibTeX counts braces even after a backslash, so they are spelt out.
SPECIAL = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_"},
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
    }
)
ENTRY_TYPES = {
    "journal": ("article", "journal"),
    "conference": ("inproceedings", "booktitle"),
    "other": ("misc", "howpublished"),
}
GROUP = {"and", "group", "consortium", "collaboration", "collaborators", "investigators", "committee", "network"}


def bibtex_file(report: Report) -> str:
    entries = [entry(reference) for reference in report.references if reference.kind != "calculation"]
    # BibTeX starts an entry at any at sign, even in a comment.
    unread = [
        f"% {phrase(report.language, 'unread')}: {one_line(line).replace('@', '(at)')}\n" for line in report.unread
    ]
    read = [f"% {line}\n" for line in coverage_lines(report)]
    return "\n".join([*read, *unread, *(entries or ["% This report cites no page or file.\n"])])


def entry(reference: Reference) -> str:
    url = web_address(reference.url)
    paper, day = reference.paper or Paper(), reference.published
    kind, venue = ENTRY_TYPES[paper.kind if paper.venue else "other"]
    year = paper.year or (day and day.year)
    fields = {
        # The inner braces keep the title's capitals.
        "title": f"{{{escape(reference.own_title or reference.title or url)}}}",
        "author": " and ".join(author(name) for name in reference.authors if name.strip()),
        "year": year,
        # A paper may be online in the year before its issue's, and biblatex would prefer this date.
        "date": day if day and day.year == year else None,
        "doi": paper.doi,
        "note": reference.own_title and escape(reference.title),
        "url": url,
        "urldate": url and reference.retrieved,
        # The classic styles ignore `url`, so a page's site stands as its venue.
        venue: escape(paper.venue or (url and url.split("/")[2])),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"% [{reference.number}]\n@{kind}{{{key(reference)},\n{lines}}}\n"


def key(reference: Reference) -> str:
    """The same for a source in every report, so that several exports can share one library."""
    word = re.search(r"[a-z]{4,20}", reference.title.lower())
    digest = sha256(reference.source.encode()).hexdigest()[:6]
    year = reference.published.year if reference.published else reference.paper and reference.paper.year
    return f"{word[0] if word else 'source'}{year or ''}-{digest}"


def author(name: str) -> str:
    """What BibTeX would split into several people or a first and last name, or refuse, is kept whole."""
    whole = name.count(",") > 1 or name.strip().endswith(",") or GROUP & set(name.lower().split())
    return f"{{{escape(name)}}}" if whole else escape(name)


def escape(text: str) -> str:
    return one_line(text).translate(SPECIAL)
