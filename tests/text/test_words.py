import pytest

from research.text.names import names
from research.text.words import terms


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("The Cafés", "cafe", "en"),
        ("running dogs", "runs, (dog)", "en"),
        ("Häuser", "haus", "de-AT"),
        ("Straße", "STRASSE", "de"),
        ("información", "informaciones", "es"),
        ("новый", "новые", "ru"),
        ("U.S.", "US", "en"),
        ("KX-4410-C", "kx4410c", "en"),
        ("ISO 9001", "ISO9001", "en"),
        ("minutes_2025-04-03", "minutes of 3 April 2025", "en"),
        ("03.05.2025", "3. Mai 2025", "de"),
        ("1,200", "1200", "en"),
        ("3,5", "3.5", "de"),
        ("ＡＩ ﬁle", "AI file", "zh"),
        ("cafe\u0301 co\u00adoperate", "café cooperate", "en"),
        ("Tesla’s", "Tesla", "en"),
    ],
)
def test_spellings_of_one_word_give_the_same_terms(one, other, language):
    assert terms(one, language) == terms(other, language) != []


def test_c_and_its_namesakes_differ():
    assert terms("C, C++ and C#?", "en") == ["c", "c++", "c#"]


def test_small_words_are_dropped_but_not_their_acronyms():
    assert terms("Who told us about the WHO?", "en") == ["told", "who"]


def test_unspaced_scripts_give_pairs_and_keep_latin_words():
    assert terms("iPhone手机壳的价格是多少", "zh") == ["iphon", "手机", "机壳", "价格"]
    assert terms("東京の人口は", "ja") == ["東京", "人口"]


def test_vowel_signs_do_not_split_a_word():
    assert len(terms("हिन्दी", "hi")) == 1


def test_a_language_without_a_stemmer_still_gives_terms():
    assert terms("Habari Kenya", "sw") == ["habari", "kenya"]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Compare the Bank of England and E. B. White's Stuart.", "en", ["Bank of England", "E. B. White's Stuart"]),
        ("Deer came to Leland on May 16, said NASA.", "en", ["Leland", "NASA"]),
        ("Is Big Hero 6 on the iPhone?", "en", ["Big Hero 6", "iPhone"]),
        ("Die Börse in Warschau lobte Marie Curie.", "de", ["Warschau", "Marie Curie"]),
        ("《红楼梦》提到OpenAI吗？", "zh", ["OpenAI", "红楼梦"]),
    ],
)
def test_names_are_told_from_other_capitals(text, language, expected):
    assert names(text, language) == expected
