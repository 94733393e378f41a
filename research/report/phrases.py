"""The fixed wording of a report, in the report's language: one file a language in `wording/`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from research.messages import made

FOLDER = Path(__file__).with_name("wording")
REASON = "reason_"


def phrase(language: str, key: str, **values: object) -> str:
    """A language without a file gets English."""
    code = base_language(language)
    wording = _wording(code if code in languages() else "en")
    text = (wording.get(key) or _wording("en")[key]).format(**values)
    # The portal shows a verdict's reason beside the report too, and there it is in the reader's language.
    return made(_pattern("en", key), "", values, text if code != "en" else "") if key.startswith(REASON) else text


@cache
def reasons_in(language: str) -> dict[str, str]:
    """A catalogue of the verdicts' reasons."""
    keys = [key for key in _wording(language) if key.startswith(REASON)] if language in languages() else []
    return {_pattern("en", key): _pattern(language, key) for key in keys}


@cache
def _pattern(language: str, key: str) -> str:
    return re.sub(r"\{(\w+)\}", r"%(\1)s", _wording(language)[key].replace("%", "%%"))


def all_phrases(key: str) -> set[str]:
    return {wording[key] for wording in map(_wording, languages()) if key in wording}


@lru_cache(maxsize=256)
def base_language(language: str) -> str:
    """`zh-CN` and `zh_Hans` are `zh`."""
    return re.split(r"[-_]", language.strip().lower())[0]


@cache
def languages() -> frozenset[str]:
    return frozenset(path.stem for path in FOLDER.glob("*.toml"))


@cache
def _wording(code: str) -> dict[str, str]:
    return tomllib.loads((FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
