import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research.text.sentences import spans


def split(text, language):
    return [text[start:end] for start, end in spans(text, language)]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. J. R. Hale 😀 paid $3.5 bn in the U.S. in 1937.", "Pick Me Up! is a magazine."]),
        ("en", ["It made an agreement with Ms. Dillon, dated August 16.", "It ends."]),
        ("en", ["Copy.AI runs on ASP.NET, .NET 8 and System.IO.File.", "It costs approx. 5 dollars."]),
        ("en", ["The EU-U.S. Data Privacy Framework binds a non-U.S. Person.", "It covers the EU-U.S.", "It is new."]),
        ("en", ["They chose plan B.", "It worked."]),
        (
            "de",
            [
                "Im 19. Jahrhundert waren es ca. 5 Mio. Euro.",
                "Er kam 1990.",
                "Er blieb bis zum frühen 18. Jahrhundert.",
            ],
        ),
        ("es", ["El Sr. Pérez vive en EE. UU. desde 1990.", "¿Qué tal?"]),
        ("zh-CN", ["J. K. 罗琳是作家。", "她住在英国。"]),
    ],
)
def test_initials_and_abbreviations_end_no_sentence(language, sentences):
    assert split(" ".join(sentences), language) == sentences


def test_a_very_long_line_is_split_like_a_short_one():
    sentences = [f"Dr. Hale saw herd {number} cross the river." for number in range(400)]
    assert split(" ".join(sentences), "en") == sentences


def test_a_lost_space_still_parts_two_sentences():
    assert split("The herd crossed.It was late.", "en") == ["The herd crossed.", "It was late."]


def test_a_line_ends_a_sentence():
    assert split("  A heading\r\n\nand a line ", "en") == ["A heading", "and a line"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(alphabet='aB1 .!?"()\n\r\t。字😀é\u00a0', max_size=60), st.sampled_from(["en", "de", "zh"]))
def test_sentences_hold_every_character_once(text, language):
    sentences = split(text, language)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence == sentence.strip() and "\n" not in sentence for sentence in sentences)


@pytest.mark.parametrize(
    "sentences",
    [
        ["禁运冲击了经济。", "1973年，尼克松任命了主任。"],
        ["他说：“好。”", "20个人鼓掌！", "3次都是如此。"],
        ["他说：“涨价了。20年来第一次。”"],
        ["增长了3。5个百分点。"],
    ],
)
def test_a_chinese_sentence_may_begin_with_a_digit(sentences):
    text = "".join(sentences)

    assert [text[start:end] for start, end in spans(text, "zh")] == sentences
