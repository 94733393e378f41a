"""Raised and lowered characters: powers, formulas and footnote marks, in Unicode or TeX."""

import re

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE = str.maketrans("0123456789-−", f"{RAISED}⁻⁻")
LEVEL = str.maketrans(f"{RAISED}₀₁₂₃₄₅₆₇₈₉⁻−", "01234567890123456789--")
# Two prices also have a dollar sign at either end, but no command between them.
_TEX = re.compile(r"\$\$?(?=[^$\n]*[\\^_])([^$\s](?:[^$\n]{0,200}[^$\s])?)\$\$?(?!\d)")
_COMMANDS = {"times": "×", "cdot": "×", "approx": "≈", "sim": "~", "%": "%", ",": " ", "text": "", "mathrm": ""}
_POWER = re.compile(r"\^(?:\{([-−]?\d+)\}|([-−]?\d+))")
# Digits are a power on 10, on a single digit and on a unit of length. On anything else they are a footnote's mark.
_RAISED_RUN = re.compile(
    rf"((?<![\d.,$€£])(?:10|[2-9])⁻?[{RAISED}]+|(?<![A-Za-z])(?:[kcm]?m|ft|mi|in)[²³])|[{RAISED}]+(?:[,˒][{RAISED}]+)*"
)
_ANY = re.compile(rf"[{RAISED}₀-₉^\\_]")


def plain_scripts(text: str) -> str:
    """One spelling for each: 10⁶ and m² for powers, CO2 for formulas, and no footnote marks."""
    if not _ANY.search(text):
        return text
    text = _TEX.sub(lambda match: _without_tex(match[1]), text)
    text = _POWER.sub(lambda match: (match[1] or match[2]).translate(_RAISE), text)
    text = re.sub(r"(?<=[A-Za-z)])[₀-₉]+", lambda match: match[0].translate(LEVEL), text)
    return _RAISED_RUN.sub(lambda match: match[1] or "", text)


def _without_tex(formula: str) -> str:
    formula = re.sub(r"\\([a-z]+|[%,])", lambda match: _COMMANDS.get(match[1], match[0]), formula)
    return re.sub(r"[{}]|(?<!\d)_", "", formula)
