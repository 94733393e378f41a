"""Text that is safe to store and compare. Cheap to import."""

import re
import unicodedata

# Joiners and direction marks stay: Persian, Indic scripts and emoji need them. Tag characters can hide instructions.
# A terminal's colour codes go whole.
INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,30}m|"
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060\ud800-\udfff\ufeff\ufffe\uffff"
    "\U000e0000-\U000e007f]"
)
LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
SYMBOL_RUN = re.compile(r"[^\x00-\u02ff\w\s]{60,}")
FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(\w[\w-]* ?[:=].*?)\n\1[ \t]*\n", re.S)
UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]")
ORDINARY = bytes([*b"\t\n\r", *range(32, 127)])
LONG = 10_000
CODE_INDENT = "    "


def clean(text: str) -> str:
    """NFC, with "\\n" for every line break, and without control characters (but tabs) or lone surrogates."""
    if (text.isascii() and not text.encode().translate(None, ORDINARY)) or is_long_and_ordinary(text):
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        return text if text.isascii() else unicodedata.normalize("NFC", text)
    visible = text if text.isprintable() else LINE_BREAK.sub("\n", INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", SYMBOL_RUN.sub(without_piled_marks, visible))


def is_long_and_ordinary(text: str) -> bool:
    """The patterns are slow, so its distinct characters tell first whether any could change it."""
    if len(text) < LONG:
        return False
    others = text.encode(errors="surrogatepass").translate(None, ORDINARY).decode(errors="surrogatepass")
    return not any(
        INVISIBLE.match(one) or LINE_BREAK.match(one) or unicodedata.category(one).startswith("M")
        for one in set(others)
    )


def without_piled_marks(run: re.Match[str]) -> str:
    """Normalizing takes time with the square of the accents on one letter, and no language has this many."""
    return run[0][:30] + "".join(symbol for symbol in run[0][30:] if not unicodedata.category(symbol).startswith("M"))


def one_line(text: str) -> str:
    text = clean(text)
    is_spaced = text.isascii() and "\n" not in text and "\t" not in text and "  " not in text
    return text.strip() if is_spaced else " ".join(text.split())


def join_wrapped(lines: list[str]) -> str:
    """Undo line wrapping. Chinese and Japanese have no spaces between words, so none is put in."""
    parts: list[str] = []
    for line in filter(None, map(one_line, lines)):
        if parts and not (UNSPACED.match(parts[-1][-1]) or UNSPACED.match(line)):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def code_lines(code: str) -> list[str]:
    return [CODE_INDENT + line.rstrip() for line in clean(code).split("\n") if line.strip()]


def listed(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most] + ["…"] * (len(names) > most))
