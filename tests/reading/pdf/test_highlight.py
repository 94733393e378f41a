import pytest

from research.reading.parsers.pdf.highlight import passage_boxes


@pytest.mark.parametrize(
    ("printed", "text", "places"),
    [
        ("It is due. It is due. It is due.", "It is due. [It is due.] It is due.", [3, 4, 5]),
        ("Port 2024 Brest 12 Sete 12", "Port: Brest | 2024: 12\n[Port: Sete | 2024: 12]", [4, 5]),
        ("each new mea- surement is added", "each [new measurement is] added", [1, 2, 3, 4]),
        ("A small note Then the longer main text", "Then the longer main text\n[A small note]", [0, 1, 2]),
        ("港口记录 潮汐", "港口[记录]潮汐", [0.5, 0.75]),
    ],
    ids=["repeated", "table", "hyphenated", "reordered", "unspaced"],
)
def test_only_the_passage_is_highlighted(printed, text, places):
    words = [(word, (n, 0, n + 1, 1)) for n, word in enumerate(printed.split())]
    passage = range(text.index("["), text.index("]"))
    assert [box[0] for box in passage_boxes(words, text, passage)] == places
