"""The arguments that `research`, `plan` and `search` share."""

import argparse
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import Any, get_args

from research.config.config_file import ConfigFile, read_config_file
from research.config.configuration import Configuration, load_configuration
from research.errors import SettingsError
from research.flow.options import DEPTHS
from research.library.scopes import Kind, Narrowing
from research.search.types import Filters, Freshness


def add_question(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="QUESTION", help="The question, in quotes.")
    parser.add_argument("--question", "--query", metavar="Q", help="The question, in place of the positional.")
    parser.add_argument("--language", default="", metavar="CODE", help="Such as en or zh. Default: the question's.")
    parser.add_argument("--config", type=as_path, metavar="FILE", help="A DeepSeeker configuration file.")


def add_depth(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--depth", type=str.lower, choices=list(DEPTHS), default="standard", help="Default: standard.")


def add_filters(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("search filters")
    group.add_argument("--when", type=str.lower, choices=get_args(Freshness), help="Only pages this recent.")
    for flag, name, about in (
        ("--allow-domain", "D", "Only this site."),
        ("--deny-domain", "D", "Never this site."),
        ("--include", "WORD", "Only pages with this word."),
        ("--exclude", "WORD", "No page with this word."),
    ):
        group.add_argument(flag, action="append", default=[], metavar=name, help=f"{about} Repeatable.")
    group.add_argument("--max-results", type=result_count, metavar="N", help="Results a search, 1 to 20. Default: 10.")


def add_narrowing(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("part of a library or collection").add_argument
    add("--folder", default="", metavar="NAME", help="Only the files in this folder.")
    add("--kind", type=str.lower, choices=get_args(Kind), help="Only this kind of file.")
    add("--since", type=as_day, metavar="DATE", help="Only files of this day or later, such as 2025-01-31.")
    add("--until", type=as_day, metavar="DATE", help="Only files of this day or earlier.")


def narrowing_of(given: Mapping[str, Any]) -> Narrowing:
    return Narrowing(**{name: given[name] for name in Narrowing.model_fields})


def as_day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date like 2025-01-31") from None


def as_path(text: str) -> Path:
    return Path(text).expanduser()


def result_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 20):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 20")
    return int(text)


def question_of(given: Mapping[str, Any]) -> str:
    if given["words"] and given["question"] is not None:
        raise SettingsError("The question was given twice. Use either the positional or --question.")
    if not given["words"] and given["question"] is None:
        raise SettingsError('There is no question. Give one in quotes, such as "How do tides work?"')
    return " ".join(given["words"]) or given["question"] or ""


def configure(given: Mapping[str, Any], tell: Callable[[str], None]) -> tuple[Configuration, ConfigFile]:
    file = read_config_file(given["config"]) if given["config"] else ConfigFile()
    if file.unknown_keys:
        tell(f"Note: {given['config']} has keys that are not used: {', '.join(file.unknown_keys)}.")
    configuration = load_configuration(file.settings)
    return configuration.hiding(given["config"]) if given["config"] else configuration, file


def search_options(given: Mapping[str, Any], file: ConfigFile) -> dict[str, Any]:
    def domains(name: str) -> tuple[str, ...]:
        return tuple(part for value in given[name] for part in value.split(",") if part.strip())

    filters = Filters(
        when=given["when"] or file.when,
        allow_domains=domains("allow_domain"),
        deny_domains=domains("deny_domain"),
        include=given["include"],
        exclude=given["exclude"],
    )
    return {"filters": filters, "max_results": given["max_results"] or file.max_results}
