"""Which of the attached files a reference means."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from research.citing.manuscript.references import DOI, YEAR, Work
from research.evidence.sources import Source
from research.text.words import terms

# In characters: where a work names itself. Further on it names others.
FRONT = 3000
FEWEST_WORDS = 2


def attachment_for(work: Work, files: Sequence[Source], language: str) -> Source | None:
    scored = [(likeness(unquote(work.text), file, language), file) for file in files]
    score, file = max(scored, key=lambda entry: entry[0], default=(0, None))
    return file if score else None


def likeness(entry: str, file: Source, language: str) -> float:
    """By its name or DOI, else its title, else the author and year in its name. 0 if none of them fits."""
    name, front = PurePosixPath(file.title), file.content.text[:FRONT]
    if re.search(rf"(?<![\w-]){re.escape(name.name)}(?![\w-])", entry, re.I):
        return 4
    own = DOI.search(front)
    if own and own[0].casefold() in map(str.casefold, DOI.findall(entry)):
        return 3
    words = set(terms(re.sub(r"[\W_]+", " ", entry), language))
    stem = YEAR.sub(r" \g<0> ", re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])", " ", name.stem))
    titles = [set(terms(title, language)) for title in (file.own_title, front.partition("\n")[0][:200], stem)]
    fitting = [len(title) for title in titles if len(title) >= FEWEST_WORDS and len(title & words) > 0.8 * len(title)]
    return 2 - 1 / max(fitting) if fitting else 0
