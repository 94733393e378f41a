"""A report's pages and files as BibTeX entries, for BibTeX, biblatex and reference managers."""

import re
from hashlib import sha256

from research.publishing.text import one_line, web_address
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
    fields = {
        # The inner braces keep the title's capitals.
        "title": f"{{{escape(reference.own_title or reference.title or url)}}}",
        "author": " and ".join(author(name) for name in reference.authors if name.strip()),
        "year": reference.published and reference.published.year,
        "date": reference.published,
        "note": reference.own_title and escape(reference.title),
        "url": url,
        "urldate": url and reference.retrieved,
        # The classic styles ignore `url`.
        "howpublished": url and escape(url.split("/")[2]),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"% [{reference.number}]\n@misc{{{key(reference)},\n{lines}}}\n"


def key(reference: Reference) -> str:
    """The same for a source in every report, so that several exports can share one library."""
    word = re.search(r"[a-z]{4,20}", reference.title.lower())
    digest = sha256(reference.source.encode()).hexdigest()[:6]
    return f"{word[0] if word else 'source'}{reference.published.year if reference.published else ''}-{digest}"


def author(name: str) -> str:
    """What BibTeX would split into several people, or refuse, is kept whole."""
    whole = name.count(",") > 1 or name.strip().endswith(",") or "and" in name.lower().split()
    return f"{{{escape(name)}}}" if whole else escape(name)


def escape(text: str) -> str:
    return one_line(text).translate(SPECIAL)
