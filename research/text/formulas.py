"""Formulas, which are written as TeX between dollar signs, told apart from prices."""

import re

# Pandoc's rule: no space inside the signs, and no digit after them. Nor a letter, as in $HOME/$USER.
# The sign comes before the look back, so that a search can skip to it.
BETWEEN_DOLLARS = re.compile(r"\$(?<![\\A-Za-z0-9$]\$)(?![\s$])((?:[^$\\\n]|\\.){1,1000}+)(?<!\s)\$(?![A-Za-z0-9$@])")
MATHEMATICAL = re.compile(r"\\[A-Za-z]|[\^_=<>]|^[A-Za-zα-ω](?:\([a-z, ]+\)|(?: ?[-+/] ?\w)*)$")
WORD = re.compile(r"(?<!\S)[^\W\d_]{3,}(?!\S)|[\u3000-\u9fff\uff00-\uffef]")


def is_formula(tex: str) -> bool:
    return bool(MATHEMATICAL.search(tex)) and ("\\" in tex or not WORD.search(tex))


def split_formulas(text: str) -> list[str]:
    """Prose and formulas in turn, so that the formulas, with their signs, are at the odd places."""
    pieces, start, position = [], 0, 0
    while match := BETWEEN_DOLLARS.search(text, position):
        position = match.start() + 1
        if is_formula(match[1]):
            pieces += [text[start : match.start()], match[0]]
            start = position = match.end()
    return [*pieces, text[start:]]
