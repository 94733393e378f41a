import random
from datetime import date

from research.evidence.copies import find_copies
from tests.doubles.texts import source


def article(seed, words=300):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("abcdefgh", k=4)) for _ in range(words))


def test_a_mirror_with_its_own_trimmings_is_a_copy():
    mirror = f"Published 3 May 2026\n{article(1).upper()}\nRead more on our site"
    sources = [source("A", article(1)), source("Other", article(2)), source("Mirror", mirror)]
    assert find_copies(sources) == {"Mirror": "A"}


def test_the_older_is_kept_and_a_file_before_that():
    pages = [source(str(year), article(1), published=date(year, 1, 1)) for year in (2025, 2020)]
    assert find_copies(pages) == {"2025": "2020"}
    assert find_copies([*pages, source("Mine", article(1), kind="file")]) == {"2025": "Mine", "2020": "Mine"}


def test_excerpts_give_way_to_the_whole():
    sources = [source("Part", article(1, 100)), source("Same part", article(1, 100)), source("Whole", article(1))]
    assert find_copies(sources) == {"Part": "Whole", "Same part": "Whole"}


def test_the_same_text_with_another_figure_is_no_copy():
    assert find_copies([source(price, f"{article(1)} It costs ${price}.") for price in ("40", "45")]) == {}


def test_pages_from_one_template_are_no_copies():
    assert find_copies([source(town, f"{town} is a station. {article(1)}") for town in ("Dunmere", "Marlow")]) == {}


def test_chinese_copies_are_found():
    text = "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x5200), k=300)))
    assert find_copies([source("甲", text), source("乙", f"转载：{text}")]) == {"乙": "甲"}


def test_short_or_unread_sources_are_not_taken_for_each_other():
    assert find_copies([source("A", ""), source("B", ""), source("C", "Deer swim."), source("D", "Deer run.")]) == {}


def test_a_file_is_never_a_copy():
    assert find_copies([source(name, article(1), kind="file") for name in ("north.txt", "south.txt")]) == {}


def test_a_page_that_changes_one_word_is_no_copy():
    pages = [source(may, f"{article(1)} The tenant {may} sublet the shop.") for may in ("may", "may not")]
    assert find_copies(pages) == find_copies(pages[::-1]) == {}
