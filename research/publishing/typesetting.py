"""Runs Typst on our own templates, with fonts that are known to hold the text's letters."""

import json
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import typst

from research.errors import ResearchError
from research.evidence.phrases import base_language

STYLES = Path(__file__).with_name("styles")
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


def typeset(template: str, data: object, files: Mapping[str, bytes], format: Literal["pdf", "png"]) -> bytes:
    """The data reaches the template as JSON, so no text can become markup. Typst can read only `files`."""
    inputs = {"data": json.dumps(data, ensure_ascii=False)}
    require_fonts(inputs["data"])
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        source = str(shutil.copy(STYLES / template, folder))
        try:
            return typst.compile(source, root=folder, font_paths=fonts(), sys_inputs=inputs, format=format, ppi=220)
        except typst.TypstError as error:
            raise ResearchError(f"The report could not be typeset ({error.message}). Export it as HTML.") from error


def font_families(language: str) -> list[str]:
    installed = set(fonts().families())
    latin = next(family for family in LATIN if family in installed)
    preferred = (*EAST_ASIAN.get(base_language(language), EAST_ASIAN["zh"]), *OTHERS)
    return [latin, *(family for family in preferred if family in installed)]


def with_fonts(svg: str, language: str) -> str:
    families = ", ".join(f"'{family}'" for family in font_families(language))
    return svg.replace("<svg ", f'<svg font-family="{families}" ', 1)


def chart_png(svg: str, language: str) -> bytes:
    return typeset("chart.typ", with_fonts(svg, language), {}, "png")


@cache
def fonts() -> typst.Fonts:
    return typst.Fonts()


def require_fonts(text: str) -> None:
    """Typst silently draws a box for a letter that no font has. A rare character or an emoji is not worth a refusal."""
    scripts = defaultdict(list)
    for letter in sorted(set(text)):
        if unicodedata.category(letter) == "Lo" and letter <= "\uffff":
            script = unicodedata.name(letter, "CJK").split()[0]
            scripts["CJK" if script in CJK_SCRIPTS else script.title()].append(letter)
    for script, letters in scripts.items():
        if not can_draw(letters):
            # So that the next export finds the font, with no restart.
            fonts.cache_clear()
            package = "fonts-noto-cjk" if script == "CJK" else "fonts-noto-core"
            raise ResearchError(
                f"No font on this machine can show the report's {script} text, such as “{letters[0]}”. Install Noto "
                f"Sans {script} (on Debian and Ubuntu: apt install {package}) and export again, or export as HTML."
            )


def can_draw(letters: list[str]) -> bool:
    """PDF/A forbids missing glyphs, which makes Typst report them."""
    inputs = {"text": " ".join(letters)}
    try:
        typst.compile(b"#sys.inputs.text", font_paths=fonts(), sys_inputs=inputs, pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True
