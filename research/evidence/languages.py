"""Which language a question is in, and what languages are called."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from research.errors import SettingsError
from research.evidence.stopwords import STOP_WORDS
from research.evidence.words import UNSPACED_RUN, base_language, fold

_NAMES = dict(
    entry.split(":")
    for entry in """af:Afrikaans am:Amharic ar:Arabic az:Azerbaijani be:Belarusian bg:Bulgarian bn:Bengali bs:Bosnian
    ca:Catalan cs:Czech cy:Welsh da:Danish de:German el:Greek en:English eo:Esperanto es:Spanish et:Estonian eu:Basque
    fa:Persian fi:Finnish fr:French ga:Irish gl:Galician gu:Gujarati ha:Hausa he:Hebrew hi:Hindi hr:Croatian
    hu:Hungarian hy:Armenian id:Indonesian is:Icelandic it:Italian ja:Japanese ka:Georgian kk:Kazakh km:Khmer kn:Kannada
    ko:Korean lo:Lao lt:Lithuanian lv:Latvian mk:Macedonian ml:Malayalam mn:Mongolian mr:Marathi ms:Malay mt:Maltese
    my:Burmese no:Norwegian nb:Norwegian ne:Nepali nl:Dutch pa:Punjabi pl:Polish ps:Pashto pt:Portuguese ro:Romanian
    ru:Russian si:Sinhala sk:Slovak sl:Slovenian sq:Albanian sr:Serbian sv:Swedish sw:Swahili ta:Tamil te:Telugu th:Thai
    tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu uz:Uzbek vi:Vietnamese yi:Yiddish yo:Yoruba zh:Chinese zu:Zulu""".split()  # noqa: SIM905
)
_VARIANTS = {
    "en-GB": "British English",
    "en-US": "American English",
    "pt-BR": "Brazilian Portuguese",
    "pt-PT": "European Portuguese",
    **dict.fromkeys(["zh-CN", "zh-Hans", "zh-SG"], "Simplified Chinese"),
    **dict.fromkeys(["zh-TW", "zh-Hant", "zh-HK"], "Traditional Chinese"),
}
_BY_NAME = {fold(name): code for code, name in reversed((_NAMES | _VARIANTS).items())} | {
    "deutsch": "de", "espanol": "es", "francais": "fr", "italiano": "it", "nederlands": "nl", "portugues": "pt",
    "русский": "ru", "中文": "zh", "日本語": "ja", "한국어": "ko",
}  # fmt: skip
_CODE = re.compile(r"([a-z]{2})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?(?:\.utf-?8)?")

# By the first word of a letter's Unicode name. The first language of a script wins a tie.
_SCRIPTS = {
    "LATIN": "en es de fr pt it nl pl sv tr id vi", "CYRILLIC": "ru uk", "ARABIC": "ar fa", "HEBREW": "he", "CJK": "zh",
    "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "GREEK": "el", "THAI": "th", "DEVANAGARI": "hi",
    "BENGALI": "bn", "TAMIL": "ta", "TELUGU": "te", "GEORGIAN": "ka", "ARMENIAN": "hy",
}  # fmt: skip
_SPELLINGS = {
    language: re.compile(pattern)
    for language, pattern in {
        "en": r"(?:ing|ed|ly|ship|ness|ght|ty|ry|gy|ings|ties|cts)$|^wh",
        "es": r"[ñ¿¡]|(?:ó|ión|ciones|dad|ía|[áéí]\w+[ae]me)$",
        "de": r"[äöüß]|(?:ung|ungen|keit|heit|schaft|ischen?|lich|liche|iert|[^r]tet)$",
        "fr": r"[èêçœùî]|(?:eaux?|ées?|ité|ez)$",
        "pt": r"[ãõçê]|dade$",
        "it": r"(?:zion[ei]|ità|ò|ggio)$",
        "nl": r"ij|(?:heid|heden)$",
        "pl": "[ąćęłńśźż]",
        "sv": "[åäö]",
        "tr": "[ğış]",
        "vi": "[ơưđ\u1ea0-\u1ef9]",
        "uk": "[іїєґ]",
        "fa": "[پچژگکی]",
    }.items()
}
# These settle it, however long the foreign title that follows.
_ENGLISH_OPENERS = frozenset(["who", "what", "which", "when", "where", "why", "how"])
_ALSO_ENGLISH = frozenset(
    ["war", "die", "man", "hat", "van", "son", "come", "plus", "per", "pour", "met", "door", "op"]
)
_WORD = re.compile(r"[¿¡]|[^\W\d_]+")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|„[^“]*“|https?://\S+|`[^`]*`')


def detect(text: str) -> str:
    """The language that a question is asked in, whatever the language of the names in it. English when in doubt."""
    text = unicodedata.normalize("NFC", text[:2000])
    unquoted = _QUOTED.sub(" ", text)
    words = _WORD.findall(unquoted) or _WORD.findall(text)
    weighted = [(word.lower(), _weight(words, place)) for place, word in enumerate(words)]
    candidates = _SCRIPTS[_script(weighted)].split()
    if "en" in candidates and weighted and weighted[0][0] in _ENGLISH_OPENERS:
        return "en"
    return max(candidates, key=lambda language: _evidence(weighted, language))


@lru_cache(maxsize=4096)
def is_foreign(prose: str, language: str) -> bool:
    """Whether running text is clearly in another language. Far quicker than `detect`, and it says no when in doubt."""
    if 3 * sum(map(len, UNSPACED_RUN.findall(prose[:90]))) > len(prose[:90]):
        return base_language(language) not in ("zh", "ja", "ko", "th", "lo", "my", "km")
    words = set(prose[:400].split())
    own = len(words & STOP_WORDS.get(base_language(language), frozenset()))
    return any(len(words & small) > 2 * own + 2 for small in STOP_WORDS.values())


def _weight(words: list[str], place: int) -> float:
    """The opening word says most. A name, and the "de la" inside one, may come from anywhere."""
    if place == 0 or words[place - 1] in "¿¡":
        return 0.4 if words[place : place + 2][-1].istitle() and len(words[place]) < 4 else 1.5
    before, after = words[max(0, place - 2) : place], words[place + 1 : place + 3]
    in_name = len(words[place]) < 4 and all(any(map(str.istitle, side)) for side in (before, after))
    return 0.25 if words[place] != words[place].lower() else 0.5 if in_name else 1


def _script(words: list[tuple[str, float]]) -> str:
    letters = Counter(unicodedata.name(letter, "").partition(" ")[0] for word, _ in words for letter in word)
    others = [script for script, _ in letters.most_common() if script in _SCRIPTS and script != "LATIN"]
    # Latin names and terms turn up in every script, so only Latin grammar counts against another one.
    grammar = max(
        sum(weight for word, weight in words if word in STOP_WORDS[code]) for code in ("en", "es", "de", "fr")
    )
    if not others or sum(letters[script] for script in others) <= max(1, 2.5 * grammar):
        return "LATIN"
    return "HIRAGANA" if others[0] == "CJK" and letters["HIRAGANA"] + letters["KATAKANA"] > 1 else others[0]


def _evidence(words: list[tuple[str, float]], language: str) -> float:
    small, spelling = STOP_WORDS.get(language, frozenset()), _SPELLINGS.get(language)
    total = 0.6 if language == "en" else 0.0
    for place, (word, weight) in enumerate(words):
        if word in small:
            doubtful = len(word) == 1 or (language != "en" and word in _ALSO_ENGLISH)
            total += weight * (0.4 if doubtful else 1.0 if len(word) == 2 else 1.3)
        elif spelling and spelling.search(word):
            # A very long word is seldom a name, though German gives it a capital. The opening word may be one.
            total += 2 if word in "¿¡" else 0.7 * (1 if len(word) > 9 else weight if place else 0.8)
    return total


def language_name(code: str) -> str:
    """The English name, for prompts."""
    return _VARIANTS.get("-".join(code.split("-")[:2])) or _NAMES.get(base_language(code), code)


def clean_language(text: str) -> str:
    """A language as someone typed it ("DE", "pt_br", "Spanish"), as a code."""
    typed = " ".join(fold(text).replace("_", "-").split())
    if typed in _BY_NAME:
        return _BY_NAME[typed]
    parts = _CODE.fullmatch(typed)
    if not parts or parts[1] not in _NAMES:
        raise SettingsError(f"{text[:40]!r} is not a known language. Give a code such as en, de, zh or pt-BR.")
    return "-".join(filter(None, [parts[1], (parts[2] or "").title(), (parts[3] or "").upper()]))


def is_rtl(code: str) -> bool:
    return base_language(code) in {"ar", "fa", "he", "ps", "ur", "yi"}
