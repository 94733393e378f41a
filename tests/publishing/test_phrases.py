import tomllib
from string import Formatter

import pytest

from research.report.phrases import FOLDER, all_phrases, languages, phrase


def placeholders(language):
    wording = tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
    return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in wording.items()}


@pytest.mark.parametrize("language", sorted(languages() - {"en"}))
def test_every_language_has_the_keys_and_placeholders_of_english(language):
    assert placeholders(language) == placeholders("en")


@pytest.mark.parametrize(
    ("language", "heading"),
    [
        ("zh-CN", "摘要"),
        ("ZH_hans", "摘要"),
        ("pt-BR", "Resumo"),
        ("sw", "Summary"),
        ("", "Summary"),
        ("../x", "Summary"),
    ],
)
def test_a_region_is_ignored_and_other_languages_get_english(language, heading):
    assert phrase(language, "summary") == heading


def test_braces_in_a_value_stay_text():
    assert "{title} {0}" in phrase("en", "gap_step", title="{title} {0}")


def test_one_key_is_given_in_every_language():
    assert {"not found", "未找到", "nicht gefunden"} <= all_phrases("not_found")
