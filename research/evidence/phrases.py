"""The fixed wording of a report, in the report's language: one file a language in `wording/`."""

import re
import tomllib
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("wording")


def phrase(language: str, key: str, **values: object) -> str:
    """A language without a file gets English."""
    code = base_language(language)
    wording = _wording(code if code in languages() else "en")
    return (wording.get(key) or _wording("en")[key]).format(**values)


def all_phrases(key: str) -> set[str]:
    return {wording[key] for wording in map(_wording, languages()) if key in wording}


def base_language(language: str) -> str:
    """`zh-CN` and `zh_Hans` are `zh`."""
    return re.split(r"[-_]", language.strip().lower())[0]


@cache
def languages() -> frozenset[str]:
    return frozenset(path.stem for path in FOLDER.glob("*.toml"))


@cache
def _wording(code: str) -> dict[str, str]:
    return tomllib.loads((FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
