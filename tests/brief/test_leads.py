import pytest

from research.brief.leads import LONGEST_QUERY, first_queries, follow_ups
from tests.doubles.texts import FILMS, passages

QUESTION = "Who directed the film shot in Marlow Quay in 1986?"


@pytest.mark.parametrize("question", [QUESTION, "Where is Dunmere, North Tarn?", "长江有多长？", "???"])
def test_a_plain_question_is_its_own_search(question):
    assert first_queries(question, "en") == [question]


def test_each_thing_compared_gets_a_search():
    question = "Compare the prices of Acme, Globex and Initech Cloud"
    assert first_queries(question, "en") == [question, "Acme prices", "Globex prices", "Initech Cloud prices"]


def test_a_later_part_borrows_the_subject():
    queries = first_queries("When did people settle Dunmere? How do the locks operate?", "en")
    assert queries[-1] == "Dunmere locks operate"


@pytest.mark.parametrize("part", ["How does factor{} affect herd size in winter? ", "因素{}如何影响冬季鹿群的规模？"])
def test_a_long_question_gives_a_few_short_searches(part):
    queries = first_queries("".join(map(part.format, range(100))), "en")
    assert 1 < len(queries) <= 4
    assert max(map(len, queries)) <= LONGEST_QUERY


def test_a_part_in_chinese_keeps_its_latin_words_and_figures():
    assert first_queries("Tarn大桥何时建成？5G基站有多少？", "zh")[-1] == "Tarn 5G 基站"


def test_a_name_is_followed_with_what_the_question_still_lacks():
    read = passages({title: text for title, text in FILMS.items() if title != "Iron Harvest"})
    assert follow_ups(QUESTION, read, [QUESTION], "en", 1) == ["Iron Harvest directed"]


def test_rounds_do_not_repeat_themselves_and_run_out():
    asked = [QUESTION]
    for _ in range(6):
        last = follow_ups(QUESTION, passages(FILMS), asked, "en", 2)
        asked += last
    assert len(set(asked)) == len(asked) > 2
    assert last == []


def test_a_name_that_nothing_mentions_is_searched_alone():
    assert follow_ups(QUESTION, [], [QUESTION], "en", 3) == ["Marlow Quay"]


def test_a_broad_question_follows_its_best_page_s_subject_before_the_names_in_it():
    question = "Was waren die Folgen der Hungersnot?"
    found = passages({"1816 famine": "Nach der Hungersnot von 1816 zog Piet Lacquer nach Dunmere."}, "de")
    assert follow_ups(question, found, [question], "de", 1) == ["1816 famine Hungersnot"]
