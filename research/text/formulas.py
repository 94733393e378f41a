"""Formulas, which are written as TeX between dollar signs, told apart from prices."""

import re
from collections.abc import Callable

# Pandoc's rule: no space inside the signs, and no digit after them. Nor a letter, as in $HOME/$USER.
BETWEEN_DOLLARS = re.compile(r"(?<![\\A-Za-z0-9$])\$(?![\s$])((?:[^$\\\n]|\\.){1,1000}+)(?<!\s)\$(?![A-Za-z0-9$])")
MATHEMATICAL = re.compile(r"\\[A-Za-z]|[\^_=<>]|^[A-Za-zα-ω](?:\([a-z, ]+\)|(?: ?[-+/] ?\w)*)$")
WORD = re.compile(r"(?<!\S)[^\W\d_]{3,}(?!\S)|[\u3000-\u9fff\uff00-\uffef]")


def is_formula(tex: str) -> bool:
    return bool(MATHEMATICAL.search(tex)) and ("\\" in tex or not WORD.search(tex))


def replace_formulas(text: str, by: Callable[[str], str]) -> str:
    """`by` is given each formula's TeX, without the signs."""
    return BETWEEN_DOLLARS.sub(lambda match: by(match[1]) if is_formula(match[1]) else match[0], text)
