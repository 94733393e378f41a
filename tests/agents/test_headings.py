import pytest

from research.agents.planner.heading_request import heading_request
from research.flow.options import ReportTemplate
from tests.doubles.analyst import id_of

FILES = {
    "bay.txt": b"The Marrow Bay station makes 240 megawatts.\n\nIts construction cost 90 million euros in all.\n\n"
    b"The main risk to the station is silt in the turbines."
}
MEMO = ReportTemplate(name="Memo", outline=("Risks", "Parking", "Money: cost"))


def sections(query):
    return {
        section["heading"]: " ".join(one["text"] for block in section["blocks"] for one in block.get("sentences", []))
        for section in query.report.data["sections"]
    }


@pytest.mark.parametrize(
    "asking",
    [
        "Use the headings Scope, Costs and Next steps.",
        "Please use exactly these three sections, in this order: Scope; Costs; Next steps",
        'Under the headings "Scope", "Costs," and “Next steps”.',
        "With sections on scope, costs, and next steps",
        "Headings:\n1. Scope\n2. Costs\n\n3. Next steps",
        "Sections:\r\nScope\r\nCosts\r\nNext steps",
        "Structure it as: (1) Scope, (2) Costs and (3) Next steps.",
        "\n## Scope\n## Costs\n## Next steps",
        "Mit den Überschriften Scope, Costs und Next steps",
        "The headings should be Scope, Costs and Next steps.",
        "In three sections: Scope, Costs, Next steps.",
        "请按“Scope”、“Costs”和“Next steps”三个标题来写。",
        "Organize the report under Scope, Costs, and Next steps.",
        "Covering these sections: Scope, Costs, Next steps",
        "The report should have three sections: Scope, Costs, Next steps.",
        "请分为Scope、Costs、Next steps三个部分。",
        "请使用以下标题：Scope、Costs、Next steps。",
    ],
)
def test_headings_are_found_however_they_are_listed(asking):
    assert heading_request(f"Is it safe? {asking}") == ("Is it safe?", ["Scope", "Costs", "Next steps"])


@pytest.mark.parametrize(
    "question",
    [
        "What is allowed under sections 4, 5 and 9?",
        "Does it comply with these sections: 4, 5(a) and 9?",
        "Should I use headings in an essay, a memo and a letter?",
        "How do I use headers for caching and compression?",
        "How does the Act deal with sections on fraud and theft?",
        "为什么大脑分为端脑、间脑、脑干三个部分？",
        "Which sections cover pay, leave and notice?",
        "Headings:\n \n ",
        "Is this right?\n# Pay\nIt rose.\n# Leave\nIt fell.",
    ],
)
def test_a_question_about_sections_asks_for_none(question):
    assert heading_request(question) == (question, [])


def test_with_no_model_every_heading_has_its_quotes_or_says_that_there_are_none(ask):
    query = ask('What does the Marrow Bay station make? Add a section called "Turbines".', files=FILES, template=MEMO)

    found = sections(query)
    assert list(found)[:4] == ["Risks", "Parking", "Money", "Turbines"]
    assert "silt" in found["Risks"]
    assert "90 million" in found["Money"]
    assert found["Parking"] == "Nothing was found on “Parking”."


def test_a_sentence_with_a_headings_words_is_not_nothing(ask):
    text = b"The fee is 40 euros a day.\n\nThis Agreement shall be governed by the Laws of the Republic of Italy."
    query = ask("What is the fee? Headings: Fee, Governing law", files={"terms.txt": text})
    assert "Italy" in sections(query)["Governing law"]


def test_an_answer_without_sources_has_the_headings_too(ask, model):
    assert list(sections(ask("What of tides?", no_search=True, template=MEMO))) == ["Risks", "Parking", "Money"]


def test_a_model_cannot_drop_add_or_move_a_heading(ask, model):
    def section(prompt):
        cited = f"The main risk to the station is silt in the turbines. [{id_of(prompt, 'silt')}]"
        return "NOTHING" if 'section "Parking"' in prompt else cited

    model.on("outline", {"sections": [{"heading": name, "passages": ["p1"]} for name in ("3. money", "History")]})
    model.on("section", section)

    query = ask("What of Marrow Bay? Use the headings Risks, Parking and Money.", files=FILES, depth="quick")

    found = sections(query)
    assert list(found) == ["Risks", "Parking", "Money"]
    assert found["Risks"] == found["Money"] != found["Parking"] == "Nothing was found on “Parking”."
