"""The value of a number, from its digits or its words."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

# Where "1,200" and "1.200" each have one meaning. Spanish, for one, is written both ways.
DECIMAL_POINT = {"en", "zh", "ja", "ko"}

# Words for 0 to 19, then the tens from 20. A slash parts spellings.
COUNTING = {
    "en": "zero one/first two/second three/third four/fourth five/fifth six/sixth seven/seventh eight/eighth "
    "nine/ninth ten/tenth eleven/eleventh twelve/twelfth thirteen/thirteenth fourteen/fourteenth fifteen/fifteenth "
    "sixteen/sixteenth seventeen/seventeenth eighteen/eighteenth nineteen/nineteenth twenty/twentieth "
    "thirty/thirtieth forty/fortieth fifty/fiftieth sixty/sixtieth seventy/seventieth eighty/eightieth "
    "ninety/ninetieth",
    "de": "null eins/ein/eine/einer/einem/einen zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn "
    "vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig "
    "achtzig neunzig",
    "es": "cero uno/un/una/primer/primero/primera dos/segundo/segunda tres/tercer/tercero/tercera cuatro/cuarto/cuarta "
    "cinco/quinto/quinta seis/sexto/sexta siete/séptimo/séptima ocho/octavo/octava nueve/noveno/novena "
    "diez/décimo/décima once doce trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte treinta "
    "cuarenta cincuenta sesenta setenta ochenta noventa",
    "fr": "zéro un/une/premier/première deux/deuxième trois/troisième quatre cinq six sept huit neuf dix onze douze "
    "treize quatorze quinze seize dix-sept dix-huit dix-neuf vingt trente quarante cinquante soixante septante "
    "quatre-vingt/quatre-vingts nonante",
}
SCALES = {
    100: "hundred hundert",
    10**3: "thousand tausend tsd mil mille mila duizend тыс тысяч тысячи тысяча",
    10**5: "lakh lakhs",
    10**6: "million millions mn mln mio millionen millón millones milhão milhões milione milioni miljoen млн миллион "
    "миллиона миллионов",
    10**7: "crore crores",
    10**9: "billion billions bn bln mrd milliarde milliarden milliard milliards millardo millardos bilhão bilhões "
    "miliardo miliardi mld miljard млрд миллиард миллиарда миллиардов",
    10**12: "trillion trillions tn trn billionen bio billón billones trilhão trilhões трлн",
}
SCALE = {word: value for value, words in SCALES.items() for word in words.split()}
JOINERS = {"en": "and", "es": "y", "fr": "et"}

HAN_DIGITS = dict(zip("零〇一二两兩三四五六七八九", (0, 0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
HAN_SCALES |= {"천": 1000, "만": 10**4, "억": 10**8, "兆": 10**12}
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，：；"}
FULL_WIDTH |= {ord(space): ord(" ") for space in "\u00a0\u2009\u202f\u3000\t"} | {ord("￥"): ord("¥")}
FULL_WIDTH |= {ord(dash): ord("-") for dash in "‐‑"}
WORD = re.compile(r"[^\W\d_]+")
_NO_LETTERS = {code: " " for code in range(128) if not chr(code).isalpha()}


def half_width(text: str) -> str:
    """The same length as `text`, so that what is found in it can be named as it was written."""
    if text.isascii():
        return text.replace("\t", " ")
    text = re.sub(r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))", ",", text)
    # Medical journals raise the decimal point.
    return re.sub(r"(?<=\d)·(?=\d)", ".", text).translate(FULL_WIDTH)


def lower(text: str) -> str:
    """Half-width and lower-case, without moving any character."""
    return half_width(text).replace("İ", "I").lower()


def digit_values(digits: str, marks: str) -> list[tuple[float, float]]:
    """Each value that digits can have, with the worth of the last one. `marks` may be the decimal mark in "1.200"."""
    digits = re.sub(r"[ '’]", "", digits)
    *groups, last = re.split(r"[.,]", digits)
    if not groups:
        return [(float(digits), 1)]
    mark, whole = digits[-len(last) - 1], "".join(groups)
    decimal = (float(f"{whole}.{last}"), 10.0 ** -len(last))
    grouped = (float(whole + last), 1.0)
    if digits.count(mark) > 1:
        return [grouped]
    if len(groups) > 1 or len(last) != 3 or len(whole) > 3 or not whole.strip("0"):
        return [decimal]
    return [reading for reading, by in ((grouped, "," if mark == "." else "."), (decimal, mark)) if by in marks]


def roman_value(numeral: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10, "L": 50}[letter] for letter in numeral]
    return sum(-value if value < following else value for value, following in pairwise([*values, 0]))


def han_value(numeral: str) -> tuple[float, float]:
    """The value of 三十五, 二〇一九, 1.2万 or 1亿2000万, with the worth of its last digit."""
    whole, _, decimals = numeral.partition("点")
    if decimals:
        places = decimals.rstrip("".join(HAN_SCALES))
        numeral = f"{han_value(whole)[0]:.0f}.{''.join(str(HAN_DIGITS[c]) for c in places)}{decimals[len(places) :]}"
    total = section = digit = 0.0
    step, scale = 1.0, 0
    for token in re.findall(r"\d[\d,]*(?:\.\d+)?|\S", numeral):
        if token not in HAN_SCALES:
            digit = digit * 10 + HAN_DIGITS[token] if token in HAN_DIGITS else float(token.replace(",", ""))
            step = 10.0 ** -len(token.partition(".")[2])
            continue
        scale = HAN_SCALES[token]
        step *= scale
        if scale < 10**4:
            section += (digit or 1) * scale
        elif total and total < scale:
            total, section = (total + section + digit) * scale, 0
        else:
            total, section = total + ((section + digit) or 1) * scale, 0
        digit = 0
    if scale > 10 and numeral[-1] in HAN_DIGITS and numeral[-2] in HAN_SCALES:  # 一万五 is 15,000.
        digit *= scale / 10
    return total + section + digit, step


def words_in(text: str) -> list[str]:
    """Its runs of letters. Most texts have no word that is looked for, and this tells far sooner than a scan."""
    return text.translate(_NO_LETTERS).split() if text.isascii() else WORD.findall(text)


def spelt_numbers(text: str, languages: Iterable[str]) -> Iterator[tuple[int, int, float, float]]:
    """The start, end, value and last step of each number that lower-case `text` spells out."""
    codes = frozenset(languages)
    joiners = {JOINERS.get(code) for code in codes}
    start = end = 0
    run: list[float] = []
    known = _words(codes)
    if "de" not in codes and known.keys().isdisjoint(words_in(text)):
        return
    for word in re.finditer(r"quatre-vingts?|and a half|[^\W\d_]+", text):
        if word[0] not in known and word[0] != "and a half" and "de" not in codes:
            continue
        values = [0.5] if run and word[0] == "and a half" else _word_values(word[0], codes)
        gap = text[end : word.start()] if run and word.start() - end < 7 else "."
        joined = gap.strip() in joiners
        if run and values and (gap in (" ", "-") or joined) and _continues(run[-1], values[0], joined, codes):
            run, end = run + values, word.end()
        elif values:
            if run:
                yield start, end, *_total(run)
            start, end, run = word.start(), word.end(), list(values)
    if run:
        yield start, end, *_total(run)


def _continues(last: float, value: float, joined: bool, codes: frozenset[str]) -> bool:
    if value == 0.5:
        return last < 100
    if value >= 100 and not joined:
        return value > last or last >= 1000 > value
    if last >= 100:
        return value < 100
    units = 20 if "fr" in codes and last in (60, 80) else 10
    return last >= 10 and last % 10 == 0 and value < units and (last > 10 or "fr" in codes)


def _total(values: list[float]) -> tuple[float, float]:
    total = current = 0.0
    for value in values[:20]:
        if value >= 1000:
            total = (total + current) * value if 0 < total < value else total + (current or 1) * value
            current = 0
        else:
            current = (current or 1) * 100 if value == 100 and current < 100 else current + value
    return total + current, (values[-1] if values[-1] in SCALES else 1) / (10 if 0.5 in values else 1)


def _word_values(word: str, codes: frozenset[str]) -> list[float]:
    words = _words(codes)
    if word in words:
        return [words[word]]
    if "de" in codes and (match := _german().fullmatch(word)):
        return [words[part] for part in _german_parts().findall(match[1]) if part != "und"]
    return []


@cache
def _words(codes: frozenset[str]) -> dict[str, int]:
    words = {word: value for word, value in SCALE.items() if len(word) > 4 and word not in ("millions", "billions")}
    for code in sorted(codes & COUNTING.keys()):
        for value, spellings in zip([*range(20), *range(20, 100, 10)], COUNTING[code].split(), strict=True):
            words |= dict.fromkeys(spellings.split("/"), value)
    if "es" in codes:
        units = ["uno", "dós", "trés", "cuatro", "cinco", "séis", "siete", "ocho", "nueve"]
        hundreds = ["dosc", "tresc", "cuatroc", "quin", "seisc", "setec", "ochoc", "novec"]
        words |= {f"veinti{unit}": value for value, unit in enumerate(units, 21)}
        words |= {f"{stem}ient{end}": 100 * n for n, stem in enumerate(hundreds, 2) for end in ("os", "as")}
        words |= {"veintiún": 21, "cien": 100, "ciento": 100, "mil": 1000}
    if "fr" in codes:
        words |= {"cent": 100, "cents": 100}
    if "de" in codes:
        words |= {"erste": 1, "dritte": 3, "siebte": 7, "achte": 8}
    return words


@cache
def _german_parts() -> re.Pattern[str]:
    parts = [*re.split(r"[ /]", COUNTING["de"]), "hundert", "tausend", "und"]
    return re.compile("|".join(sorted(parts, key=len, reverse=True)))


@cache
def _german() -> re.Pattern[str]:
    """German writes a number as one word: zweihundertfünfundzwanzig, zwölften."""
    return re.compile(rf"(?!und|acht[el]|eine)((?:{_german_parts().pattern}){{1,12}})(?:s?te[mnrs]?|mal)?")
