import pytest

from research.agents.reporter.brief import quote_section
from research.report.report import Subheading, sentences_in
from tests.doubles.texts import FILMS, WIDE_TABLE, passages, write_brief

TWO_STEPS = "Who directed the film shot in Marlow Quay in 1986?"
BRIDGE = {
    "Tarn Bridge": "The Tarn Bridge is a stone bridge in Dunmere. Masons from the coast built the Tarn Bridge. "
    "It was built in 1822. It carries 4,000 carts a day."
}


def brief(question, texts, language="en", size=14):
    return write_brief(question, passages(texts, language), language, size=size)


def summary(report):
    return [sentence.text for sentence in sentences_in(report.summary) if not sentence.label]


def said(report):
    return [sentence.text for sentence in report.claims()]


def test_the_summary_holds_both_links_of_a_chain():
    assert summary(brief(TWO_STEPS, FILMS)) == [
        'The horror film "Iron Harvest" was shot in Marlow Quay in 1986.',
        "Iron Harvest is a horror picture directed by Odile Varnish.",
    ]


def test_look_alikes_and_strangers_are_left_out():
    cited = {sentence.citations[0].source for sentence in brief(TWO_STEPS, FILMS).sentences()}
    assert cited == {"Marlow Quay", "Iron Harvest"}


def test_every_sentence_is_verbatim_in_the_passage_it_cites():
    report = brief(TWO_STEPS, FILMS)
    assert report.kind == "brief"
    assert said(report)
    for sentence in report.sentences():
        (citation,) = sentence.citations
        assert sentence.text in citation.quote == FILMS[citation.source][citation.start : citation.end]
        assert (sentence.quoted, sentence.verdict) == (True, "supported")


def test_when_is_answered_with_a_date_and_the_pronoun_with_its_antecedent():
    assert summary(brief("When was the Tarn Bridge built?", BRIDGE))[-2:] == [
        "Masons from the coast built the Tarn Bridge.",
        "It was built in 1822.",
    ]


def test_a_sentence_whose_antecedent_cannot_be_quoted_is_left_out():
    texts = {"Notes": "Herd sizes\nThis made the deer leave the valley.\nThe deer leave the valley in May."}
    assert said(brief("When do the deer leave the valley?", texts)) == ["The deer leave the valley in May."]


@pytest.mark.parametrize("subject", ["It", "The river"])
def test_a_heading_supplies_a_subject_that_is_not_named(subject):
    report = brief("How long is the Tarn?", {"Tarn": f"{subject} is 380 km long from source to mouth."})
    assert report.summary[0] == Subheading(text="Tarn")


def test_under_a_headline_the_company_comes_with_the_sentence_that_names_it():
    text = "Acme makes anvils in Dunmere. The company fired forty smiths."
    assert " ".join(summary(brief("Who fired smiths?", {"Ten things that you need to know today": text}))) == text


def test_a_title_that_begins_with_a_pronoun_does_not_dangle():
    report = brief("Who directed They Came Late?", {"They Came Late": "They Came Late was directed by Odile Varnish."})
    assert [block.type for block in report.summary] == ["paragraph"]


def test_a_comparison_covers_both_things():
    texts = {
        "Senet": "Senet is a board game from Egypt.",
        "Chess": "Chess is a board game.",
        "Hnef": "Hnef is a Norse game.",
    }
    assert set(summary(brief("Are Senet and Hnef both board games?", texts))) == {texts["Senet"], texts["Hnef"]}


def test_what_is_x_is_answered_by_its_definition():
    texts = {
        "Paper": "# Results\nTARN beats TARN Lite when TARN is tuned.\n# Method\nWe propose TARN, a test for deer."
    }
    assert summary(brief("What is TARN?", texts))[0] == "We propose TARN, a test for deer."


@pytest.mark.parametrize(
    "junk",
    [
        "    deer.migrate(winter) # Deer migrate in winter.",
        "Deer migrate in winter",
        "and so deer migrate in winter.",
        "Why do deer migrate in winter?",
        "Figure 2: How deer migrate in winter.",
        "Click here to see deer migrate in winter.",
        "Why deer migrate in winter, Deer Studies 12(3): 44.",
    ],
)
def test_only_statements_are_quoted(junk):
    prose = "Most deer migrate in winter because snow buries their food."
    assert said(brief("Why do deer migrate in winter?", {"A": junk, "B": prose})) == [prose]


def test_a_table_row_answers_without_its_neighbours():
    rows = [f"County: {name} | Deer: {count}" for name, count in [("Avon", 12), ("Kent", 72), ("Fife", 30)]]
    assert said(brief("How many deer are in Kent?", {"Census": "\n".join(rows)})) == [rows[1]]


def test_nothing_is_said_twice_but_a_disagreement_is_shown():
    texts = {
        "A": "The Tarn Bridge was built in 1822 by masons.",
        "B": "By masons the Tarn Bridge was built in 1822.",
        "C": "The Tarn Bridge was built in 1824 by masons.",
    }
    text = " ".join(said(brief("When was the Tarn Bridge built?", texts)))
    assert (text.count("1822"), text.count("1824")) == (1, 1)


@pytest.mark.parametrize("size", [1, 3, 14])
def test_size_is_a_ceiling_and_only_a_long_brief_has_key_points(size):
    texts = {f"S{n}": f"Red deer eat {n} kinds of moss. Red deer eat {n + 50} berries a day." for n in range(10)}
    report = brief("What do red deer eat?", texts, size=size)
    assert len(set(said(report))) == len(said(report)) == size
    assert bool(report.key_points) == (size == 14)


def test_with_nothing_relevant_there_are_no_sentences_and_the_gap_is_named():
    report = brief("Which film was shot in Zanzibar?", FILMS)
    assert said(report) == []
    assert report.gaps == ["No source that was read mentions Zanzibar."]


def test_one_ordinary_word_in_common_is_not_evidence():
    assert said(brief("Which rivers freeze?", FILMS)) == []


@pytest.mark.parametrize("question", [TWO_STEPS, "Summarise this file", "?"])
def test_no_passages_give_no_sentences(question):
    assert said(brief(question, {})) == []


@pytest.mark.parametrize(("question", "language"), [("Summarise this paper", "en"), ("总结这篇论文", "zh")])
def test_a_request_for_a_summary_gets_the_abstract(question, language):
    texts = {"Paper": "A grant paid for all this work.\n# Abstract\nDeer follow the same trails each year."}
    assert said(brief(question, texts, language)) == ["Deer follow the same trails each year."]


@pytest.mark.parametrize(
    ("language", "question", "other", "answer"),
    [
        ("zh", "长江有多长？", "长江流经许多省份和城市。", "长江全长约6300公里。"),
        ("de", "Wann wurde die Brücke gebaut?", "Die Brücke ist aus Stein gebaut.", "Die Brücke wurde 1822 gebaut."),
        ("es", "¿Cuántos arcos tiene el puente?", "El puente tiene arcos altos.", "El puente tiene siete arcos."),
    ],
)
def test_other_languages_get_the_kind_of_answer_asked_for(language, question, other, answer):
    assert summary(brief(question, {"X": f"{other} {answer}"}, language)) == [answer]


def test_a_section_is_quoted_by_the_same_choice():
    blocks = quote_section(TWO_STEPS, passages(FILMS), "en", 2)
    assert [sentence.text for sentence in sentences_in(blocks)] == summary(brief(TWO_STEPS, FILMS))


def test_a_caption_does_not_make_the_first_row_the_answer_and_a_wide_row_is_cut_short_verbatim():
    report = brief("How many deer counts were there in Kent?", WIDE_TABLE)
    assert said(report) == ["County: Kent | Foxes: 21 | Deer: 22"]
    assert said(report)[0] in report.claims()[0].citations[0].quote


def test_no_row_passes_for_the_answer_when_rows_would_have_to_be_compared():
    assert said(brief("Which county has the most deer?", WIDE_TABLE)) == []


def test_rows_from_two_tables_stand_under_their_own_headings():
    text = "# North\nCounty: Kent | Deer: 72\n# South\nCounty: Fife | Deer: 30"
    report = brief("How many deer are in Kent and Fife?", {"census.pdf": text})
    assert [block.text for block in report.summary if block.type == "subheading"] == ["North", "South"]


def test_another_language_is_quoted_only_when_the_question_s_own_has_nothing():
    german = {"Brücke": "Die Tarn Bridge ist eine Brücke, die von den Maurern aus dem Norden gebaut wurde."}
    english = {"Bridge": "The Tarn Bridge is a bridge that was built by the masons of the north."}
    assert said(brief("What is the Tarn Bridge?", german | english)) == [english["Bridge"]]
    assert said(brief("What is the Tarn Bridge?", german)) == [german["Brücke"]]


def test_a_broad_question_is_not_padded_with_whatever_names_its_subject():
    text = "Odile Varnish was a film director. Varnish once mislaid a green hat. A waiter gave Varnish cold soup."
    assert said(brief("Tell me about Odile Varnish", {"Odile Varnish": text})) == ["Odile Varnish was a film director."]


def test_effects_are_taken_from_a_page_on_the_subject_though_they_do_not_name_it():
    effect = "Der Mangel an Korn führte zu hohen Preisen in der ganzen Stadt."
    text = f"Die Hungersnot von 1816 begann im Sommer.\n# Markt\n{effect}"
    assert effect in said(brief("Was waren die Folgen der Hungersnot?", {"1816 famine": text}, "de"))


def test_each_part_of_a_question_is_answered():
    first, second = "We propose TARN, a test for deer.", "We collect three datasets: Moss, Fern, and Heath."
    texts = {"Paper": f"{first}\n# Results\nMost herds fail TARN, and few pass TARN twice.\n# Data\n{second}"}
    assert summary(brief("What is TARN, and which datasets does it use?", texts)) == [first, second]


@pytest.mark.parametrize(
    ("question", "sentence", "answers"),
    [
        ("What caused the Dunmere flood?", "A burst dam caused the Dunmere flood.", True),
        ("What caused the Dunmere flood?", "The Dunmere flood was caused by a burst dam.", True),
        ("What caused the Dunmere flood?", "The Dunmere flood caused a poor harvest.", False),
        ("When was the Dunmere flood?", "The Dunmere flood ruined the mill.", False),
        ("Who was Odile Varnish?", "Piet Lacquer was a cousin of Odile Varnish.", False),
        ("Which is older, Senet or Hnef?", "Senet was first played in 3100 BC.", False),
        ("Who won the 2022 Dunmere Cup?", "Odile Varnish played in the Dunmere Cup in 1999.", False),
        ("Who won the 2022 Dunmere Cup?", "Odile Varnish took the Dunmere Cup in 2022.", True),
        ("How does a tide mill work?", "The last tide mill was sold to a museum.", False),
        ("How does a tide mill work?", "A tide mill grinds corn by trapping the flood behind a gate.", True),
    ],
)
def test_a_brief_says_when_it_only_comes_close(question, sentence, answers):
    report = brief(question, {"Senet" if "Senet" in question else "Notes": sentence})
    assert said(report) == [sentence]
    assert any("plainly answers" in gap for gap in report.gaps) != answers
    assert next(report.sentences()).label != answers


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("How do I back up the data?", "A backup of the data is made with one command."),
        ("What does healthcare provide?", "Health care can provide a nurse for every village."),
    ],
)
def test_a_compound_is_found_however_it_is_spelt(question, sentence):
    assert summary(brief(question, {"Notes": sentence, "Other": "Deer come back in the early spring."})) == [sentence]


def test_a_comparison_leaves_out_pages_that_only_mention_one_side():
    texts = {
        "Tarn College": "Tarn College was founded in 1822.",
        "Dunmere Academy": "Dunmere Academy was founded in 1790.",
        "Piet Lacquer": "Piet Lacquer founded a choir in 1901 while he was at Dunmere Academy.",
    }
    report = brief("Which was founded first, Tarn College or Dunmere Academy?", texts)
    assert set(said(report)) == {texts["Tarn College"], texts["Dunmere Academy"]}


def test_few_look_alikes_follow_the_answer():
    line = "{} is a Norse comedy of 1988 that was shot in Marlow Quay and Dunmere, and produced by {}."
    makers = ["Varnish", "Lacquer", "Shellac", "Gesso", "Umber", "Ochre", "Sienna"]
    texts = {f"Reel {n}": line.format(f"Reel {n}", maker) for n, maker in enumerate(makers)}
    texts |= {"Varnish": "Varnish keeps bees.", "Bees": "Varnish sells honey.", "Honey": "Varnish likes wax."}
    report = brief("Which Norse comedy of 1988 did Varnish shoot in Marlow Quay and Dunmere?", texts)
    assert summary(report)[0] == texts["Reel 0"]
    assert sum(text.startswith("Reel") for text in said(report)) == 4


def test_a_page_that_lacks_the_subject_is_left_out_where_no_capital_marks_it():
    texts = {"甲": "黑死病随商船传播，三年内遍及各地。", "乙": "两国在夏天宣战，战火随后扩大到欧洲。"}
    assert said(brief("黑死病是如何传播到欧洲的？", texts, "zh")) == [texts["甲"]]


def test_a_heading_from_a_file_is_its_own_words_and_then_the_file():
    texts = {"a.md": "Red deer eat moss in winter.", "b.md": "# 2.1 Red deer\nThey eat heather and young birch."}
    assert [section.heading for section in brief("What do red deer eat?", texts).sections] == ["More evidence"]
    texts["a.md"] = "# Diet of red deer\nRed deer eat moss, and red deer eat grass, bark and fallen fruit."
    texts["b.md"] += " They eat ivy when snow lies deep."
    report = brief("What do red deer eat?", texts)
    assert [section.heading for section in report.sections] == ["Red deer (b.md)"]


def test_a_heading_that_asks_the_question_gives_its_own_section_and_nothing_else():
    answer = "It goes on from its last step, on another machine. Nothing finished is done twice."
    text = f"# When a worker is killed\n{answer}\n# Speed\nEach worker has one core."
    assert " ".join(said(brief("What happens when a worker is killed?", {"operating.md": text}))) == answer
