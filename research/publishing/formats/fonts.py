"""This machine's fonts: which to set a language in, and which letters none of them has."""

import unicodedata
from collections import defaultdict
from functools import cache

import typst

from research.errors import ResearchError
from research.messages import msg
from research.publishing.document import Document, Note, Part
from research.report.phrases import base_language, phrase

# The last one comes with Typst. For letters that none of the listed fonts has, Typst tries every other font.
LATIN = ("Noto Sans", "Segoe UI", "Helvetica Neue", "Liberation Sans", "Arial", "Libertinus Serif")
# The same character is drawn differently in each of these languages.
EAST_ASIAN = {
    "zh": ("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei"),
    "ja": ("Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic"),
    "ko": ("Noto Sans CJK KR", "Noto Sans KR", "Apple SD Gothic Neo", "Malgun Gothic"),
}
OTHERS = ("Noto Sans Arabic", "Noto Sans Hebrew")
CJK_SCRIPTS = {"CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "HALFWIDTH", "IDEOGRAPHIC"}
# A report can be read with a foreign name in boxes, but not with this share of its letters.
UNREADABLE_SHARE = 0.1


@cache
def fonts() -> typst.Fonts:
    return typst.Fonts()


def font_families(language: str) -> list[str]:
    installed = set(fonts().families())
    latin = next(family for family in LATIN if family in installed)
    preferred = (*EAST_ASIAN.get(base_language(language), EAST_ASIAN["zh"]), *OTHERS)
    return [latin, *(family for family in preferred if family in installed)]


def with_fonts(svg: str, language: str) -> str:
    families = ", ".join(f"'{family}'" for family in font_families(language))
    return svg.replace("<svg ", f'<svg font-family="{families}" ', 1)


def name_missing_fonts(document: Document, text: str, essential: str = "") -> None:
    """Says so under the title, if any of the text will be drawn as boxes."""
    if missing := missing_fonts(text, essential):
        note = Note(phrase(document.language, "font_missing", fonts=", ".join(missing)))
        document.parts.insert(0, Part("", "", [note]))


def missing_fonts(text: str, essential: str) -> list[str]:
    """The fonts that the text lacks, where Typst would silently draw boxes. Raises if `essential` is unreadable."""
    scripts = by_script(text)
    if not scripts or can_draw(sorted(set().union(*scripts.values()))):
        return []
    missing = []
    for script, letters in scripts.items():
        if can_draw(sorted(letters)):
            continue
        # So that the next export finds the font, with no restart.
        fonts.cache_clear()
        missing.append("Noto Color Emoji" if script == "Emoji" else f"Noto Sans {script}")
        words = [letter for letter in essential if letter.isalpha()]
        if sum(letter in letters for letter in words) > UNREADABLE_SHARE * len(words) and lacks_most(letters):
            package = "fonts-noto-cjk" if script == "CJK" else "fonts-noto-core"
            raise ResearchError(
                msg(
                    "No font on this machine can show the report's %(script)s text. "
                    "Install %(font)s (on Debian and Ubuntu: apt install %(package)s) and export again, or "
                    "export as HTML.",
                    script=script,
                    font=missing[-1],
                    package=package,
                )
            )
    return missing


def by_script(text: str) -> dict[str, set[str]]:
    """All but ASCII and what is invisible, under the word that ends the name of its Noto font."""
    scripts, others = defaultdict(set), {}
    for sign in sorted(set(text)):
        kind, name = unicodedata.category(sign), unicodedata.name(sign, "").replace("-", " ")
        if sign.isascii() or kind[0] == "Z" or kind == "Cf" or name.startswith("VARIATION SELECTOR"):
            continue
        script = name.partition(" ")[0]
        if script in CJK_SCRIPTS:
            scripts["CJK"].add(sign)
        elif kind[0] == "L" and name and script not in ("MATHEMATICAL", "MODIFIER"):
            scripts[script.title()].add(sign)
        else:
            others[sign] = script.title()
    # A script's own digits, vowel signs and punctuation are in its font.
    for sign, script in others.items():
        emoji = "\U0001f000" <= sign <= "\U0001faff"
        scripts[script if script in scripts else "Emoji" if emoji else "Symbols"].add(sign)
    return scripts


def lacks_most(letters: set[str]) -> bool:
    """One rare letter that no font has does not make its whole script unreadable."""
    sample = sorted(letters)[:: -(-len(letters) // 7)]
    return 2 * sum(not can_draw([letter]) for letter in sample) > len(sample)


def can_draw(letters: list[str]) -> bool:
    """PDF/A forbids missing glyphs, which makes Typst report them."""
    inputs = {"text": " ".join(letters)}
    try:
        typst.compile(b"#sys.inputs.text", font_paths=fonts(), sys_inputs=inputs, pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True
