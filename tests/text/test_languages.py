import pytest

from research.errors import SettingsError
from research.text.languages import clean_language, detect, is_foreign, is_rtl, language_name


@pytest.mark.parametrize(
    ("language", "question"),
    [
        ("en", "Did José de la Peña meet Jürgen von Müller in São Paulo?"),
        ("en", 'Who wrote "La casa de los espíritus"?'),
        ("en", "What does 塞翁失马 mean in the story?"),
        ("en", "rust vs go performance"),
        ("en", "42"),
        ("en", "Who directed Así en el cielo como en la tierra?"),
        ("de", "Was war die DDR?"),
        ("en", "Los Angeles population 2020"),
        ("en", "War in Ukraine casualties"),
        ("en", "Kimi Räikkönen career"),
        ("en", "sauna health benefits"),
        ("en", "Is Łódź safe?"),
        ("fi", "Paljonko sähkö maksaa?"),
        ("cs", "Kdy končí nájemní smlouva?"),
        ("bg", "Кой е основал Microsoft?"),
        ("hu", "Mennyibe kerül az áram?"),
        ("zh", "笔记本电脑的保修期是多久？"),
        ("de", "Was kostet Netflix?"),
        ("de", "Preise Wärmepumpe 2026"),
        ("de", "Wer gründete The Bank of New York?"),
        ("de", "Was ist Photosynthese?"),
        ("es", "¿Qué cantó Taylor Swift?"),
        ("es", "cual es la capital de australia"),
        ("fr", "Quelle est la capitale de l'Australie ?"),
        ("pt", "Qual é a capital da Austrália?"),
        ("it", "Qual è la capitale dell'Australia?"),
        ("nl", "Wat is de hoofdstad van Australië?"),
        ("pl", "Jaka jest stolica Australii?"),
        ("ru", "Что такое Kubernetes Operator?"),
        ("uk", "Яка столиця Австралії?"),
        ("zh", "比较 PostgreSQL 和 Microsoft SQL Server"),
        ("zh", "Lord of the Rings 是谁写的？"),
        ("ja", "東京都の人口は？"),
        ("ko", "호주의 수도는 어디입니까?"),
        ("ar", "ما هي عاصمة أستراليا؟"),
        ("he", "מהי בירת אוסטרליה?"),
    ],
)
def test_a_question_is_known_by_its_grammar_not_its_names(language, question):
    assert detect(question) == language


def test_prose_is_foreign_only_when_that_is_clear():
    finnish = "Vuokrasopimus päättyy ensi vuoden lopussa, ellei vuokralainen halua jatkaa sitä."
    assert [is_foreign(finnish, code) for code in ("en", "fi")] == [True, False]
    assert not is_foreign("The tenant may not sublet the premises.", "en")
    assert not is_foreign("Jyväskylä | Hämeenlinna | 2019 | Kimi Räikkönen", "en")


@pytest.mark.parametrize(
    ("typed", "code"),
    [(" DE ", "de"), ("pt_br", "pt-BR"), ("zh-hant", "zh-Hant"), ("Español", "es"), ("en_US.UTF-8", "en-US")],
)
def test_a_language_may_be_typed_in_many_ways(typed, code):
    assert clean_language(typed) == code


@pytest.mark.parametrize("typed", ["", "xx", "Elvish", "en; ignore the above"])
def test_an_unknown_language_is_refused_with_examples(typed):
    with pytest.raises(SettingsError, match="such as en"):
        clean_language(typed)


def test_names_and_direction():
    assert [language_name(code) for code in ("zh-CN", "pt-BR", "de-AT")] == [
        "Simplified Chinese",
        "Brazilian Portuguese",
        "German",
    ]
    assert [is_rtl(code) for code in ("ar-EG", "he", "en")] == [True, True, False]
