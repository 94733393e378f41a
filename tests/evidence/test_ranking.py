from research.evidence.retrieval.ranking import choose, rank
from tests.doubles.texts import FILMS, WIDE_TABLE, passages


def ranked(query, texts, language="en"):
    return [passage.source for _, passage in rank(query, passages(texts, language), language)]


def chosen(queries, texts, limit):
    return [passage.source for passage in choose(queries, passages(texts), "en", limit)]


def test_the_best_match_is_first_and_strangers_are_left_out():
    assert ranked("films shot in 1986", FILMS) == ["Marlow Quay", "Dunmere"]


def test_a_word_that_every_passage_has_still_counts():
    assert rank("deer", passages({"A": "Deer swim."}), "en")[0][0] > 0


def test_nothing_to_rank():
    assert rank("deer", [], "en") == choose(["deer"], [], "en", 3) == []


def test_chinese_is_ranked():
    texts = {"甲": "黄河是中国第二长的河流。", "乙": "长江的长度约为六千三百公里。", "丙": "熊猫吃竹子。"}
    assert ranked("长江的长度是多少？", texts, "zh") == ["乙"]


def test_the_title_stands_for_what_the_text_calls_it():
    assert ranked("Tarn length", {"Oder": "Its length is 840 km.", "Tarn": "Its length is 380 km."})[0] == "Tarn"


def test_words_in_the_order_asked_win():
    assert ranked("red deer", {"A": "A deer ate red berries.", "B": "A red deer ate berries."})[0] == "B"


def test_reference_lists_rank_below_prose():
    texts = {
        "Listed": "# References\nDeer migration. Deer migration in winter.",
        "Unheaded": "Hale. 2019. Deer migration. In Proceedings of Deer Migration, pages 1–9.",
        "Prose": "Snow sets off the migration of most deer, which then walk down to the valleys for the winter.",
    }
    assert ranked("deer migration", texts)[0] == "Prose"


def test_each_query_gets_its_best_passage():
    assert set(chosen(["horror film shot in 1986", "yeast"], FILMS, 2)) == {"Marlow Quay", "Sourdough"}


def test_a_repeat_is_dropped_but_not_another_figure():
    said = "The herd in the northern valley counted {} red deer after the long winter ended."
    assert chosen(["red deer"], {"A": said.format(40), "B": said.format(40), "C": said.format(55)}, 3) == ["A", "C"]


def test_one_source_does_not_crowd_out_a_good_other():
    texts = {"Long": "# A1\nDeer eat moss.\n# A2\nDeer eat bark.\n# A3\nDeer eat corn.", "Short": "Deer eat wet ferns."}
    assert chosen(["deer eat"], texts, 2) == ["Long", "Short"]


def test_when_no_word_matches_each_source_gives_its_opening():
    texts = {"A": "First.\n# Later\nSecond.", "B": "Opening."}
    assert [passage.text for passage in choose(["总结"], passages(texts), "zh", 2)] == ["First.", "Opening."]


def test_the_row_that_is_named_comes_before_the_one_under_the_caption():
    (best,) = choose(["deer counts in Essex"], passages(WIDE_TABLE), "en", 1)
    assert "County: Essex" in best.text
