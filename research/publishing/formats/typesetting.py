"""Runs Typst on our own templates."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import typst

from research.errors import ResearchError
from research.messages import msg
from research.publishing.formats.fonts import fonts, missing_fonts, with_fonts

STYLES = Path(__file__).with_name("styles")


def typeset(template: str, data: object, files: Mapping[str, bytes], format: Literal["pdf", "png"]) -> bytes:
    """The data reaches the template as JSON, so no text can become markup. Typst can read only `files`."""
    inputs = {"data": json.dumps(data, ensure_ascii=False)}
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        source = str(shutil.copy(STYLES / template, folder))
        try:
            return typst.compile(source, root=folder, font_paths=fonts(), sys_inputs=inputs, format=format, ppi=220)
        except typst.TypstError as error:
            raise ResearchError(
                msg("The report could not be typeset (%(cause)s). Export it as HTML.", cause=error.message)
            ) from error


def chart_png(svg: str, language: str) -> bytes:
    labels = re.sub("<[^>]*>", "", svg)
    missing_fonts(labels, essential=labels)
    return typeset("chart.typ", with_fonts(svg, language), {}, "png")
