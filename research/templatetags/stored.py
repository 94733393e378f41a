"""Stock phrases in the reader's language. Workers store them in English, as they cannot know who will read."""

import re

from django import template
from django.utils.translation import gettext, gettext_noop

register = template.Library()

PHRASES = (
    # A job's progress.
    gettext_noop("Recorded line %(line)s of %(lines)s"),
    gettext_noop("Downloading the voice %(voice)s: %(done)s of %(size)s MB"),
    gettext_noop("Downloading the voice %(voice)s: %(done)s MB"),
    gettext_noop("Revising “%(heading)s”"),
    # The reasons for a source's score.
    gettext_noop("your own file"),
    gettext_noop("first-hand: the site of what you asked about"),
    gettext_noop("a government site"),
    gettext_noop("an official body's site"),
    gettext_noop("an academic source"),
    gettext_noop("a reference work"),
    gettext_noop("a news outlet"),
    gettext_noop("a forum or blog that anyone can write in"),
    gettext_noop("has all of the question's key words"),
    gettext_noop("has most of the question's key words"),
    gettext_noop("has some of the question's key words"),
    gettext_noop("has few of the question's key words"),
    gettext_noop("has none of the question's key words"),
    gettext_noop("undated"),
    gettext_noop("dated %(day)s, which is in the future"),
    gettext_noop("published %(day)s, old for something that changes"),
    gettext_noop("published %(day)s"),
)
PATTERNS = {phrase: re.compile(re.sub(r"%\((\w+)\)s", r"(?P<\1>.+)", phrase)) for phrase in PHRASES if "%" in phrase}
# The page's own heading for these jobs says the same.
REPEATS = ("Writing the script", "Checking the changed text")


def translated(stored: str) -> str:
    """Any other text stays as it is."""
    for phrase, pattern in PATTERNS.items():
        if found := pattern.fullmatch(stored):
            return gettext(phrase) % found.groupdict()
    return gettext(stored) if stored in PHRASES else stored


@register.filter
def job_progress(stored: str) -> str:
    return "" if stored in REPEATS else translated(stored)


@register.filter
def score_reasons(reasons: list[str]) -> str:
    return "; ".join(map(translated, reasons))
