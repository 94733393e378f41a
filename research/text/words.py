"""Text as the terms that ranking compares, in any language."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

import Stemmer

from research.text.codes import codes
from research.text.quantities.dates import month_name
from research.text.stopwords import CHINESE_STOP_WORDS, STOP_WORDS

# Scripts in which spaces do not mark words (or, in Korean, not their stems): Thai, Lao, Burmese, Khmer and CJK.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# Python's \w leaves out the vowel signs of Indian scripts.
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])"
_TOKEN = re.compile(rf"[{UNSPACED}]+|\d+(?:[.,]\d+)+|{_LETTER}+(?:\+\+|(?<=\b[a-zA-Z])#)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")
# As in the names of files: 2025-04-03, 2025_04_03, 20250403 or 03.04.2025.
_DAY = r"(?P<day>0[1-9]|[12]\d|3[01])"
_MONTH = r"(?P<month>0[1-9]|1[0-2])"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DATES = [
    re.compile(rf"(?<![^\W_])(?<!\d[.,]){date}(?![^\W_]|[.,]\d)")
    for date in (rf"{_YEAR}(?P<mark>[-_./]?){_MONTH}(?P=mark){_DAY}", rf"{_DAY}\.{_MONTH}\.{_YEAR}")
]
_FISCAL_YEAR = re.compile(r"(?<![^\W_])(?<!\w-)FY['’-]?(?:20)?(\d\d)(?![^\W_])", re.IGNORECASE)
_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,}")
# Hiragana mostly spells endings and particles.
_GLUE = re.compile(f"{CHINESE_STOP_WORDS}|[\u3041-\u309f]+")
# Cyrillic й is a letter of its own, which the stemmer needs.
_ACCENTS = re.compile("(?<!и)[\u0300-\u036f]|[\u0591-\u05bd\u05c1\u05c2\u064b-\u0655\u0640\u00ad]")
_PLAIN = str.maketrans("øłđı", "oldi")
_ASCII = bytes(range(128))

_PUNCTUATION = "\"'()[],.:;!?“”"
_LEXICON_SIZE = 60_000
_LONGEST_REMEMBERED = 30


def terms(text: str, language: str) -> list[str]:
    """The words that carry meaning, folded and stemmed, in order. Unspaced scripts give overlapping pairs."""
    return spell(text, language).split()


def spell(text: str, language: str) -> str:
    """The terms as one string, each between spaces of its own: a fifth of a Counter's size, and it keeps word order."""
    return "".join(map(_lexicon(language).__getitem__, text.split())) or "  "


def fold(text: str) -> str:
    """Without letter case and accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def fold_long(text: str) -> str:
    """As `fold` where letters are composed (NFC). It goes by the distinct ones, so one accent slows no others."""
    if text.isascii():
        return text.lower()
    data = text.encode(errors="replace").lower()
    letters = {letter: _fold_letter(letter) for letter in sorted(set(data.translate(None, _ASCII).decode()))}
    if any(map(unicodedata.combining, "".join(letters.values()))):
        return fold(text)
    text = data.decode()
    for letter, folded in letters.items():
        text = text if letter == folded else text.replace(letter, folded)
    return text


_fold_letter = lru_cache(maxsize=20_000)(fold)


def base_language(code: str) -> str:
    return code.partition("-")[0].lower()


class _Lexicon(dict[str, str]):
    """The terms of each stretch between spaces. Most stretches recur, so most text costs one look-up a word."""

    def __init__(self, language: str) -> None:
        self.language = language
        # Text in other scripts is strewn with English, so that is the stand-in.
        self.stop_words = {fold(word) for word in STOP_WORDS.get(language, STOP_WORDS["en"])}
        try:
            self.stemmer = Stemmer.Stemmer(language, 0)
        except KeyError:
            self.stemmer = Stemmer.Stemmer("en", 0)

    def __missing__(self, stretch: str) -> str:
        if stretch.isascii() and stretch.isalpha():
            found = self._word(stretch)
        elif (core := stretch.strip(_PUNCTUATION)) != stretch and core.isalpha():
            found = tuple(self[core].split())
        else:
            plain = unicodedata.normalize("NFKC", _ACCENTS.sub("", unicodedata.normalize("NFC", stretch)))
            plain = _DOTTED.sub(lambda initials: initials[0].replace(".", "") + " ", plain)
            found = self._with_figures(plain) if any(map(str.isdigit, plain)) else self._tokens(plain)
        spelt = "".join(f" {term} " for term in found)
        if len(stretch) <= _LONGEST_REMEMBERED:
            if len(self) >= _LEXICON_SIZE:
                self.clear()
            self[stretch] = spelt
        return spelt

    def _with_figures(self, text: str) -> tuple[str, ...]:
        """A date gives the terms that it has in words, and a code the same ones with or without its dashes."""
        for date in _DATES:
            text = date.sub(
                lambda at: f" {int(at['day'])} {month_name(int(at['month']), self.language)} {at['year']} ", text
            )
        text = _FISCAL_YEAR.sub(lambda year: f" 20{year[1]} ", text)
        whole = []
        for code in codes(text):
            # Its parts find the rest of its series. Those of H2O or Q3 are too short to mean anything.
            parts = [run for run in code.runs if len(run) > 1]
            if len(code.runs) > 2:
                whole.append(code.word)
            if len(code.runs) > 2 or (len(parts) == 2 and len(parts[1]) > 2):
                text = text.replace(code.text, f" {' '.join(parts)} ", 1)
        return (*self._tokens(text), *whole)

    def _tokens(self, text: str) -> tuple[str, ...]:
        return tuple(chain.from_iterable(map(self._token, _TOKEN.findall(text))))

    def _token(self, token: str) -> tuple[str, ...]:
        if UNSPACED_RUN.match(token):
            runs = _GLUE.split(token)
            return tuple(run[at : at + 2] for run in runs if run for at in range(max(1, len(run) - 1)))
        if _THOUSANDS.fullmatch(token):
            return (token.replace(",", "").replace(".", ""),)
        return self._word(token.replace(",", "."))

    def _word(self, word: str) -> tuple[str, ...]:
        folded = fold(word)
        if folded not in self.stop_words:
            return (self.stemmer.stemWord(folded),)
        # The US, the WHO and IT are not small words.
        return (folded,) if word in ("US", "WHO", "IT", "UN") else ()


@lru_cache(maxsize=8)
def _lexicon(language: str) -> _Lexicon:
    return _Lexicon(base_language(language))
