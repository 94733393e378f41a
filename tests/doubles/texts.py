"""Sources and passages made from literal text."""

from research.agents.reporter.brief import as_brief, understood
from research.brief.selection import select
from research.evidence.passages import cut
from research.evidence.sources import Source
from research.reading.types import Content


def source(title, text, *, url=None, kind="page", **content):
    return Source(key=title, kind=kind, url=url, title=title, content=Content(title=title, text=text, **content))


def passages(texts, language="en", kind="page"):
    return [passage for title, text in texts.items() for passage in cut(source(title, text, kind=kind), language)]


# Invented places and films. The answer about the film shot in Marlow Quay takes two of them.
FILMS = {
    "Marlow Quay": "Marlow Quay is a town on the river Tarn. Its market opens on Fridays. "
    'The horror film "Iron Harvest" was shot in Marlow Quay in 1986.',
    "Dunmere": "Dunmere is a village where a film was shot in 2004.",
    "Sourdough": "Sourdough is a bread that rises without added yeast.",
    "Iron Harvest": "Iron Harvest is a horror picture directed by Odile Varnish. It lost money on its release.",
}

_ANIMALS = ["Foxes", "Deer", "Hares", "Owls", "Voles", "Stoats", "Otters", "Badgers", "Herons", "Moles"]
WIDE_TABLE = {
    "census.pdf": "Wildlife counts of deer and others\n"
    + "\n".join(
        " | ".join([f"County: {county}", *(f"{name}: {10 * row + place}" for place, name in enumerate(_ANIMALS, 1))])
        for row, county in enumerate(["Avon", "West Kent", "Kent", "Fife", "Devon", "Gwent", "Powys", "Essex"])
    )
}


def write_brief(question, passages, language, *, size):
    """A brief from words alone, without a run."""
    return as_brief(question, select(understood(question, passages, language), passages, size), passages)
