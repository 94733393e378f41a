"""This machine's fonts: which to set a language in, and which letters none of them has."""

import unicodedata
from collections import defaultdict
from functools import cache

import typst

from research.errors import ResearchError
from research.evidence.phrases import base_language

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


def missing_fonts(text: str, essential: str) -> list[str]:
    """The fonts that the text lacks, where Typst would silently draw boxes. Raises if `essential` is unreadable."""
    missing = []
    for script, letters in by_script(text).items():
        if can_draw(sorted(letters)):
            continue
        # So that the next export finds the font, with no restart.
        fonts.cache_clear()
        missing.append(f"Noto Sans {script}")
        if sum(letter in letters for letter in essential) > UNREADABLE_SHARE * sum(map(str.isalpha, essential)):
            package = "fonts-noto-cjk" if script == "CJK" else "fonts-noto-core"
            raise ResearchError(
                f"No font on this machine can show the report's {script} text. Install {missing[-1]} (on Debian and "
                f"Ubuntu: apt install {package}) and export again, or export as HTML."
            )
    return missing


def by_script(text: str) -> dict[str, set[str]]:
    """The letters of scripts without case. Typst's own fonts have Latin, Greek and Cyrillic."""
    scripts = defaultdict(set)
    for letter in sorted(set(text)):
        if unicodedata.category(letter) == "Lo" and letter <= "\uffff":
            script = unicodedata.name(letter, "CJK").replace("-", " ").split()[0]
            scripts["CJK" if script in CJK_SCRIPTS else script.title()].add(letter)
    return scripts


def can_draw(letters: list[str]) -> bool:
    """PDF/A forbids missing glyphs, which makes Typst report them."""
    inputs = {"text": " ".join(letters)}
    try:
        typst.compile(b"#sys.inputs.text", font_paths=fonts(), sys_inputs=inputs, pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True
