"""The units that a figure can plainly have. Any other word after a number is left to the judge."""

import re
from typing import NamedTuple


class Unit(NamedTuple):
    """Figures of one kind can be compared, once each is multiplied by its unit's size."""

    kind: str
    size: float = 1


SPELLINGS = {
    Unit("share"): "%|percent|per cent|per-cent|pct|percentage points|percentage point|pp|prozent|prozentpunkte|"
    "prozentpunkten|por ciento|puntos porcentuales|pour cent|por cento|per cento|procent|个百分点|パーセント",
    Unit("share", 0.01): "basis points|bps|个基点",
    Unit("dollar"): "$|usd|dollar|dollars|us dollars|u.s. dollars|us-dollar|dólares|美元|美金|ドル",
    Unit("dollar", 0.01): "¢|cent|cents|美分",
    Unit("euro"): "€|eur|euro|euros|欧元|ユーロ",
    Unit("pound"): "£|gbp|pounds sterling|英镑",
    # One sign stands for both the yuan and the yen.
    Unit("yen"): "¥|jpy|cny|rmb|yen|yuan|元|日元|円|人民币",
    Unit("rupee"): "₹|inr|rupees|卢比",
    Unit("franc"): "chf|francs|franken",
    Unit("length", 0.001): "mm|millimetres|millimeters|millimeter|毫米",
    Unit("length", 0.01): "cm|centimetres|centimeters|zentimeter|厘米",
    Unit("length", 0.0254): "inch|inches|英寸",
    Unit("length", 0.3048): "ft|foot|feet|fuß|pies|英尺",
    Unit("length"): "m|metre|metres|meter|meters|metern|metros|mètres|米",
    Unit("length", 1000): "km|kilometre|kilometres|kilometer|kilometers|kilometern|kilómetros|公里|千米",
    Unit("length", 1609.344): "mi|mile|miles|meilen|millas|英里|mph",
    Unit("area"): "m²|m2|sq m|square metres|square meters|平方米",
    Unit("area", 0.09290304): "ft²|sq ft|square feet|平方英尺",
    Unit("area", 4046.856): "acre|acres|英亩",
    Unit("area", 10**4): "hectare|hectares|公顷",
    Unit("area", 10**6): "km²|km2|sq km|square kilometres|square kilometers|平方公里|平方千米",
    Unit("area", 2589988): "mi²|sq mi|square miles|平方英里",
    Unit("volume", 0.001): "ml|cm³|millilitres|milliliters|毫升",
    Unit("volume"): "litre|litres|liter|liters",
    Unit("volume", 3.785412): "gallon|gallons|加仑",
    Unit("volume", 1000): "m³|m3|cubic metres|cubic meters|立方米",
    Unit("mass", 28.3495): "oz|ounce|ounces|盎司",
    Unit("mass", 0.001): "mg|milligrams|毫克",
    Unit("mass"): "g|gram|grams|gramm|gramos|克",
    Unit("mass", 453.592): "lb|lbs|磅",
    Unit("mass", 1000): "kg|kilogram|kilograms|kilos|kilogramm|kilogramos|公斤|千克",
    Unit("mass", 10**6): "ton|tons|tonne|tonnes|tonnen|toneladas|吨",
    Unit("time", 0.001): "ms|millisecond|milliseconds|millisekunden|毫秒",
    Unit("time"): "sec|secs|second|seconds|sekunden|segundos|秒",
    Unit("time", 60): "min|mins|minute|minutes|minuten|minutos|分钟",
    Unit("time", 3600): "h|hr|hrs|hour|hours|stunde|stunden|horas|heures|小时|个小时",
    Unit("time", 86400): "day|days|tage|tagen|días|jours|天",
    Unit("time", 604800): "week|weeks|wochen|semanas|semaines",
    Unit("time", 2629800): "month|months|monate|monaten|meses|mois|个月",
    Unit("time", 31557600): "year|years|jahre|jahren|años|ans",
    Unit("time", 315576000): "decade|decades|jahrzehnte|jahrzehnten|décadas",
    Unit("data", 10**3): "kb|kilobytes",
    Unit("data", 10**6): "mb|megabytes",
    Unit("data", 10**9): "gb|gigabytes",
    Unit("data", 10**12): "tb|terabytes",
    Unit("data", 10**3 / 8): "kbit|kilobit|kilobits",
    Unit("data", 10**6 / 8): "mbit|megabit|megabits",
    Unit("data", 10**9 / 8): "gbit|gigabit|gigabits",
    Unit("data", 10**12 / 8): "tbit|terabit|terabits",
    Unit("power", 0.001): "milliwatt|milliwatts|毫瓦",
    Unit("power", 10**3): "kw|kilowatt|kilowatts|千瓦",
    Unit("power", 10**6): "mw|megawatt|megawatts|兆瓦",
    Unit("power", 10**9): "gw|gigawatt|gigawatts|吉瓦",
    Unit("energy", 10**3): "kwh|kilowatt-hours|kilowatt hours|kilowatt-hour|kilowattstunden|千瓦时",
    Unit("energy", 10**6): "mwh|megawatt-hours|megawatt hours|megawatt-hour|megawattstunden|兆瓦时",
    Unit("energy", 10**9): "gwh|gigawatt-hours|gigawatt hours|gigawatt-hour|gigawattstunden|吉瓦时",
    Unit("energy", 10**12): "twh|terawatt-hours|terawatt hours|terawatt-hour|terawattstunden|太瓦时",
    Unit("celsius"): "°c|° c|ºc|℃|degrees celsius|grad celsius|摄氏度",
    Unit("fahrenheit"): "°f|° f|ºf|℉|degrees fahrenheit|华氏度",
}
UNITS = {spelling: unit for unit, spellings in SPELLINGS.items() for spelling in spellings.split("|")}
# What these mean when they are written just so. In any other case, they mean what the table above says.
CASED = {"mW": UNITS["milliwatt"], "mWh": Unit("energy", 0.001), "Mg": UNITS["tonne"], "Mm": Unit("length", 10**6)}
CASED |= {f"{prefix}b": UNITS[f"{prefix.lower()}bit"] for prefix in "KMGT"}
# A symbol as the standards spell it. Two of these that differ only in case are two units.
SYMBOL = re.compile(
    r"[ -]?([pnµμmkMGTP]?(?:Wh|W|Ah|A|V|Hz|Pa|J|Nm|N|Ω|Sv|S|F|H|g|m|s|[Ll])|[KkMGTP]i?(?:[Bb]ps|[Bb])|[mn]M|[Cc]al)"
    r"(?![A-Za-z])"
)
SHARE = Unit("share")
CURRENCIES = {"dollar", "euro", "pound", "yen", "rupee", "franc"}

# Longest first. A name that ends in a Latin letter must end its word; said once, since it is slow to compile.
_ANY = rf"(?:{'|'.join(map(re.escape, sorted(UNITS, key=len, reverse=True)))})(?!(?<=[A-Za-z])[a-zà-ÿω])"
AFTER = re.compile(rf"[多余+]?[ -]?(?:de )?({_ANY})")
ANYWHERE = re.compile(rf"(?<![a-zà-ÿ'’.])({_ANY})")
BEFORE = re.compile(r"([$€£¥₹]|\b(?:usd|eur|gbp|jpy|cny|rmb|inr|chf)) ?[-−]?$|(百分之)$")


def units_named(text: str) -> set[Unit]:
    """The units that lower-case `text` names anywhere, as in a column's head or in `mass_g`."""
    return {UNITS[name] for name in ANYWHERE.findall(text)}


def unit_before(text: str, start: int) -> tuple[Unit | None, int]:
    """The unit in front of the number at `start` of lower-case `text`, and where it begins."""
    match = BEFORE.search(text, max(start - 6, 0), start)
    return (UNITS[match[1]] if match[1] else SHARE, match.start()) if match else (None, start)


def unit_after(text: str, end: int, cased: str) -> tuple[Unit | None, int]:
    """`text` is `cased` in lower case."""
    match = AFTER.match(text, end)
    # In "2019 $5" the sign belongs to the next number.
    if not match or (match[1] in "$€£¥₹" and text[match.end() : match.end() + 1].isdigit()):
        return None, end
    return CASED.get(cased[match.start(1) : match.end()], UNITS[match[1]]), match.end()


def symbol_after(cased: str, end: int) -> str:
    """Where its case can be trusted: not one letter alone, nor in a line of capitals. The litre has two spellings."""
    match, around = SYMBOL.match(cased, end), cased[max(end - 30, 0) : end + 30]
    if not match or len(match[1]) < 2 or (around.isupper() and sum(map(str.isalpha, around)) > 10):
        return ""
    return re.sub("(?<=^.)l$", "L", match[1]).replace("K", "k")
