"""Which edits to a cited passage are changes."""

import pytest

from research.agents.watcher.comparing import changes_in, grounds_of
from research.evidence.sources import Source
from research.reading.types import Content
from research.report.report import Citation, Paragraph, Report, Sentence

FARE = "The fare is 14 euros."
ARTICLE = "\n".join(f"The ferry calls at pier {name}." for name in "BCDEFGH")
PLANS = "# Basic\nIt costs 10.\n# Pro\nIt costs 20."


def found(text, old, new, claim):
    cited = [Citation(source="p", start=0, end=len(text), quote=text)]
    report = Report(title="", summary=[Paragraph(sentences=[Sentence(text=claim or text, citations=cited)])])
    earlier, present = (
        {"p": Source(key="p", title="", content=Content(title="", text=one))} for one in (text, text.replace(old, new))
    )
    return [
        change.kind for change in changes_in(grounds_of(report, earlier, "What is the fare?"), earlier, present, "en")
    ]


@pytest.mark.parametrize(
    ("text", "old", "new", "claim"),
    [
        ("The fare rose from 14 to 17 euros.", "14 to 17", "17 to 14", None),
        ("The drug is approved for children.", "is", "is not", None),
        (FARE, "euros", "euros only for residents", None),
        ("The margin was 4%.", "4", "-4", None),
        ("渡轮票价为十四元。", "四", "七", None),
        ("Basic | 10 | 5 GB\nPro | 20 | 50 GB", "10", "12", "The Basic plan costs 10."),
        (f"{ARTICLE}\n{FARE}", "14", "17", FARE),
        (f"{ARTICLE}\nRefinance for $16 a month.", "16", "17", "A loan costs $16 a month."),
        (PLANS, "10.\n# Pro\nIt costs 20", "20.\n# Pro\nIt costs 30", "It costs 20."),
        (PLANS, "10.\n# Pro\nIt costs 20", "20.\n# Pro\nIt costs 10", "It costs 20."),
        ("Updated figures show 400 jobs.", "400", "500", None),
        ("Updated: the toll is now 12.", "12", "15", None),
        ("Order now and the Pro plan costs $20 a month.", "20", "25", "The Pro plan costs $20 a month."),
        ("The launch is on 3 March 2027.", "March", "May", "The launch is in March 2027."),
        ("The launch is on 3 March 2027.", "March", "May", "The launch is in the first quarter of 2027."),
    ],
)
def test_a_change(text, old, new, claim):
    assert found(text, old, new, claim) == ["changed"]


@pytest.mark.parametrize(
    ("text", "old", "new", "claim"),
    [
        (FARE, "euros.", "euros [2]", None),
        (f"{FARE}\nVisitors today: 55", "55", "57", FARE),
        (f"{FARE}\nAdvertisement: 14 fares for less.", "14 fares for less", "A new kettle", FARE),
        ("As of 3 March 2027, the fare is 14 euros.", "3 March", "9 April", FARE),
        ("Try our app free for 20 days and never miss a fare.", "20", "30", None),
        (f"{ARTICLE}\nRefinance for $16 a month.", "16", "17", "Refinance for $16 a month."),
        (f"{ARTICLE}\nTired? 16 hotels near you have rooms.", "16", "17", "16 hotels near you have rooms."),
        (PLANS, "# Pro\n", "# Pro\n# More\n", "It costs 20."),
        (f"111 views\n{ARTICLE}", "111", "112", "111 views The ferry calls at pier B."),
        ("Last updated: Monday, 3rd of March 2027 at 4:10 PM EST", "3rd", "10th", None),
        ("This page was last edited on 2027-03-03, at 04:10 (UTC).", "04:10", "05:20", None),
    ],
)
def test_no_change(text, old, new, claim):
    assert found(text, old, new, claim) == []
