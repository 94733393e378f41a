"""What the characters of symbol fonts show. Files give them as Latin letters, or as private codes from U+F020 up."""

import re

GREEK = dict(
    zip(
        "ABCDEFGHIKLMNOPQRSTUWXYZabcdefghijklmnopqrstuwxyz",
        "ΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖαβχδεφγηιϕκλμνοπθρστυωξψζ",
        strict=True,
    )
)
SIGNS = dict(zip('"$-@£¥«¬\xad®¯°±³´µ¶·¸¹º»ÎÒÓÔÖ×âãäåò¢', "∀∃−≅≤∞↔←↑→↓°±≥×∝∂•÷≠≡≈∈®©™√⋅®©™∑∫′", strict=True))
FONTS = {
    "wingdings2": dict(zip("OPQRST£\x97\x98\x99¢", "✗✓☒☑☒☒☐•●○■", strict=True)),
    "wingdings": dict(zip("ûüýþxopqr¨lmn§\x9fØàèßáâJLv", "✗✓☒☑☒☐☐☐☐☐●○■▪•➢→→←↑↓☺☹❖", strict=True)),
    "dingbats": dict(zip("345678lmnopqrHu", "✓✔✕✖✗✘●○■☐☐☐☐★◆", strict=True)),
    "webdings": dict(zip("acr", "✓☐✗", strict=True)),
    "symbol": GREEK | SIGNS,
}
# LibreOffice draws both Symbol and Wingdings with this one, so each code is taken for its more usual meaning.
FONTS["opensymbol"] = FONTS["symbol"] | {code: FONTS["wingdings"][code] for code in "ûüýþxo¨§\x9fØàè"}


def symbol_font(name: str) -> str:
    """The key in FONTS for a font's name such as "ABCDEF+Wingdings-Regular", or "" for a font of letters."""
    found = re.search(
        r"wingdings[23]?|dingbats|webdings|opensymbol|^symbol(?=mt|regular|$)", re.sub(r".*\+|\W", "", name.lower())
    )
    return found[0] if found and found[0] in FONTS else ""


def shown(text: str, font: str) -> str:
    """A private code that is not known stays as it is, so that it is not taken for a letter."""
    return "".join(shown_character(character, font) for character in text)


def shown_character(character: str, font: str) -> str:
    code = chr(ord(character) - 0xF000) if "\uf020" <= character <= "\uf0ff" else character
    return FONTS[font].get(code, code if font.endswith("symbol") and code.isascii() else character)
