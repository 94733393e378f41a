import pytest

from research.handover import editing, sharing
from research.handover.exports import export_query
from research.models import Quota
from research.refusals import OverQuota, Refused, WrongState
from research.report.report import Grid, Section, Sentence
from research.runs.publish import add_version, render
from research.runs.results import stored_report
from tests.doubles.analyst import id_of
from tests.doubles.pages import QUESTION
from tests.doubles.reports import sample_report
from tests.doubles.stored import store_report


def find(query, words):
    query.refresh_from_db()
    return next((n, s) for n, s in enumerate(stored_report(query).sentences()) if words in s.text)


def change(query, words, text):
    number, _ = find(query, words)
    editing.change_sentence(query, query.report.version, number, text)
    query.refresh_from_db()


def test_changed_text_is_checked_at_once_and_an_earlier_version_can_be_restored(ask, web, client):
    query = ask(QUESTION)
    permalink = f"/shared/{sharing.share(query)}/"
    change(query, "240", "The station makes 900 megawatts <b> [80].")
    _, wrong = find(query, "900")
    assert (wrong.verdict, wrong.edited) == ("unsupported", True)
    assert wrong.text == "The station makes 900 megawatts <b> [80]."
    assert "900 megawatts &lt;b&gt;" in client.get(permalink).text
    assert b"edited" in export_query(query, "md").data

    editing.restore_version(query, 1)
    query.refresh_from_db()
    assert "900 megawatts" not in client.get(permalink).text + export_query(query, "md").data.decode()
    assert [row.version for row in editing.versions_of(query)] == [1, 2]


def test_the_judge_follows_up_on_every_change_without_adding_versions(ask, web, model, work):
    query = ask(QUESTION, depth="quick")
    calls = query.call_count
    change(query, "240", "At peak the Marrow Bay station makes 240 megawatts.")
    change(query, "1998", "Building the Marrow Bay station cost some 620 million euros.")
    number, kept = find(query, "some 620")
    assert (kept.verdict, "620" in kept.citations[0].quote) == ("unsupported", False)
    editing.cite_passage(query, 3, number, editing.offered_passages(query, 3, number)[0]["id"])
    assert find(query, "At peak")[1].verdict == "unchecked"
    work()
    moved = find(query, "some 620")[1]
    assert (find(query, "At peak")[1].verdict, moved.verdict) == ("supported", "supported")
    assert "620 million" in moved.citations[0].quote
    assert (query.call_count, query.report.version, query.jobs.count()) == (calls + 1, 4, 0)


def test_a_spent_quota_leaves_a_change_to_the_rules_and_refuses_a_revision(ask, web, model, user):
    query = ask(QUESTION, depth="quick")
    Quota.objects.create(user=user, monthly_cost_usd=0)
    change(query, "240", "At peak the Marrow Bay station makes 240 megawatts.")
    assert (find(query, "At peak")[1].verdict, query.jobs.count()) == ("unchecked", 0)
    with pytest.raises(OverQuota):
        editing.revise_section(query, 2, "summary", "Shorter")


def test_deleting_renumbers_references_and_keeps_section_ids_and_stored_text(db, user):
    query = store_report(user)
    first, kept = stored_report(query).references[0], query.sources.exclude(content=None).count()
    while places := [
        number
        for number, sentence in enumerate(stored_report(query).sentences())
        if first.source in {citation.source for citation in sentence.citations}
    ]:
        editing.delete_sentence(query, query.report.version, places[0])
        query.refresh_from_db()
    report = stored_report(query)
    assert report.references[0].number == 1
    assert report.references[0].source != first.source
    assert len(report.sections) == len(sample_report().sections)
    assert query.sources.exclude(content=None).count() == kept


def test_a_stale_or_senseless_change_is_refused_and_nothing_is_stored(db, user):
    query = store_report(user)
    editing.delete_sentence(query, 1, 0)
    query.refresh_from_db()
    with pytest.raises(WrongState, match="now at version 2"):
        editing.delete_sentence(query, 1, 0)
    for number, text, cause in [(-1, "A.", "numbered"), (0, " . ", "empty"), (0, "a" * 2001, "limit")]:
        with pytest.raises(Refused, match=cause):
            editing.change_sentence(query, 2, number, text)
    with pytest.raises(WrongState, match="needs a model"):
        editing.revise_section(query, 2, "summary", "Shorter")
    assert query.versions.count() == 2


def test_a_revision_searches_nothing_and_marks_only_what_changed(ask, web, model, work):
    query = ask(QUESTION, depth="quick")
    change(query, "240", "The station [80] makes 240 megawatts.")
    work()
    query.refresh_from_db()
    query.versions.filter(pk=query.report_id).update(data=query.report.data | {"kind": "factcheck"})
    before, requests = stored_report(query), (len(web.searches), len(web.served))

    def revised(prompt):
        draft = prompt.partition("<draft>\n")[2].partition("\n</draft>")[0]
        return f"{draft}\n\nIt cost 620 million euros [{id_of(prompt, '620')}]. It has 77 gates [p1]."

    model.on("revise", revised)
    editing.revise_section(query, 2, "summary", "Add the cost")
    with pytest.raises(WrongState, match="being revised"):
        editing.delete_sentence(query, 2, 0)
    work()
    query.refresh_from_db()
    after = stored_report(query)
    assert (after.kind, after.summary[:-1], after.sections) == ("factcheck", before.summary, before.sections)
    assert [(s.verdict, s.edited) for s in after.summary[-1].sentences] == [("supported", True), ("unsupported", True)]
    assert (len(web.searches), len(web.served)) == requests
    assert query.report.note == "Revised “Summary”: Add the cost"

    for reply, cause in [
        ("NOTHING", "Ask a follow-up"),
        ("I can't help with that.", "It said: “I can't help"),
        ("I can't help with that [p1].", "left as it was"),
        ("Sorry, I won't write about the Marrow Bay tidal station.", "left as it was"),
        (lambda prompt: "I must decline. " + revised(prompt).partition("\n")[0], "left as it was"),
        ("", "left as it was"),
    ]:
        model.on("revise", reply)
        editing.revise_section(query, 3, "summary", "Add the weather")
        work()
        assert (query.versions.count(), reply) == (3, reply)
        assert cause in query.jobs.get().error


def test_another_products_price_keeps_its_citation_and_a_cell_and_the_title_can_be_changed(ask, command):
    files = {"alder.txt": b"The Alder plan costs $20 a month.", "birch.txt": b"The Birch plan costs $35 a month."}
    query = ask("What do the Alder and Birch plans cost?", files=files)
    cited = find(query, "$20")[1].citations
    change(query, "$20", "The plan costs $35 a month.")
    wrong = find(query, "The plan costs")[1]
    assert (wrong.verdict, wrong.citations) == ("unsupported", cited)
    assert query.report.note == "Changed “The Alder plan costs $20 a month.” to “The plan costs $35 a month.”"

    report, row = stored_report(query), [Sentence(text=text, label=True) for text in ("Birch plan", "not found")]
    report.sections.append(Section(heading="Prices", blocks=[Grid(head=["Plan", "Cost"], rows=[row])]))
    add_version(query, render(report))
    change(query, "not found", "$35 monthly")
    number, cell = find(query, "monthly")
    assert (cell.context, cell.verdict, cell.label) == ("Birch plan, Cost", "unsupported", False)
    [offer] = editing.offered_passages(query, 4, number)
    with pytest.raises(Refused, match="not among"):
        editing.cite_passage(query, 4, number, "other:0")
    command("edit", query.pk, "--cite", number, offer["id"])
    assert (offer["title"], find(query, "monthly")[1].verdict) == ("birch.txt", "unchecked")

    command("edit", query.pk, "--title", "Two plans [2]")
    assert command("edit", query.pk, "--show", 6).startswith("# Two plans \\[2]")
    assert "Two plans" not in command("edit", query.pk, "--show", 5)


def test_a_revised_brief_no_longer_says_that_no_model_wrote_it(ask, web, command, request):
    query = ask(QUESTION)
    request.getfixturevalue("model")
    assert "edited" in command("edit", query.pk, "--revise", "summary", "Say something else")
    query.refresh_from_db()
    assert "no model wrote" not in query.report.markdown
    assert command("edit", query.pk, "--history").splitlines()[1].startswith("*  2")


def test_an_edited_unsourced_report_stays_labelled_and_unchecked(ask, model):
    query = ask(QUESTION, no_search=True, depth="quick")
    change(query, "Tidal", "Tides give 5 watts.")
    assert (find(query, "5 watts")[1].verdict, query.jobs.count()) == ("unchecked", 0)
    assert "No sources" in query.report.markdown
