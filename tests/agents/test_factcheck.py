import io
import re

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html

from research.models import Document, Query
from research.reading.parse import parse
from research.report.sections import replace_sentence
from research.runs.follow_ups import submit_again
from research.runs.publish import render
from research.runs.results import stored_report
from tests.doubles.model import error
from tests.doubles.server import Response

POWER = "The Marrow Bay tidal station makes 240 megawatts of power at peak"


@pytest.fixture
def check(api, work):
    def run(**fields):
        id = api.send("POST", "factchecks", fields).json()["id"]
        work()
        return api.send("GET", f"queries/{id}").json()

    return run


def test_each_sentence_gets_its_verdict_and_nothing_is_searched(check, web):
    wall = web.add("/wall", Response("Members only", 403))

    result = check(
        text=f"{POWER}. Whales were seen there in 2011. The station opened in 1989 and has 24 turbines [1].\n\n"
        "It cost 9 euros [2]. It employs 7 people [3][1]. It closed in 2001 [4]. We hope that this helps.\n\n"
        f"[1] {web.url}/station\n[2] {web.url}/gone\n[3] {wall}"
    )

    claims = result["claims"]
    assert [claim["verdict"] for claim in claims] == ["supported", "unchecked", "unsupported", *["unchecked"] * 3]
    assert [claim["uncited"] for claim in claims] == [False, True, False, False, False, False]
    causes = ["same words", "cites no source", "1989", "404", "403", "[4]"]
    assert all(cause in claim["reason"] for cause, claim in zip(causes, claims, strict=True))
    assert "opened in 1998" in claims[2]["citations"][0]["quote"]
    for words in (
        "1 supported, 1 unsupported, 3 unchecked.",
        "no citation: 1.",
        "We hope",
        "says: “The station opened",
    ):
        assert words in result["report"]["markdown"]
    assert (result["status"], web.searches) == ("done", [])


def test_the_judge_settles_a_paraphrase_and_its_failure_costs_no_verdict_of_the_rules(check, web, model):
    text = f"At its peak the station at Marrow Bay makes 240 megawatts. It has 25 turbines ({web.url}/station)."
    model.on("judge", None, error(400, "No."))

    verdicts = [[claim["verdict"] for claim in check(text=text)["claims"]] for _ in range(2)]

    assert verdicts == [["supported", "unsupported"], ["unchecked", "unsupported"]]


def test_a_report_by_address_is_read_anew_by_a_rerun(check, work, web, api):
    page = f"<html><title>Tides</title><p>{POWER} (<a href='/station'>source</a>).</p></html>"
    first = check(url=web.add("/report", Response(page, headers={"Content-Type": "text/html"})))
    web.pages["/station"] = "Marrow Bay", f"{POWER.replace('240', '310')}."

    again = submit_again(Query.objects.get()).query
    work()

    again.refresh_from_db()
    assert [claim["verdict"] for claim in first["claims"]] == ["supported"]
    assert "1 unsupported" in again.report.markdown
    assert api.send("POST", f"queries/{again.pk}/again", {"no_search": True}).status_code == 409


def test_an_attached_file_stands_in_for_a_reference_and_goes_with_the_query(api, work):
    report = SimpleUploadedFile("report.txt", f"{POWER} [1].\n\n[1] Northfirth, Annual review, 2020.".encode())
    source = SimpleUploadedFile("annual-review.txt", f"{POWER}.".encode())
    id = api.post("/api/v1/factchecks", {"report": report, "files": [source]}).json()["id"]
    work()

    result = api.send("GET", f"queries/{id}").json()
    api.send("DELETE", f"queries/{id}")

    assert [claim["verdict"] for claim in result["claims"]] == ["supported"]
    assert [source["title"] for source in result["sources"]] == ["annual-review.txt"]
    assert not Document.objects.exists()


def test_the_page_refuses_a_text_without_sources_and_keeps_it_and_the_example_needs_no_network(client, user, work):
    client.force_login(user)

    refused = client.post(reverse("factcheck"), {"text": "It opened in <b>1998</b>."})
    started = client.post(reverse("example"), {"job": "check"})
    work()

    assert refused.status_code == 400
    assert "attach the sources" in refused.text
    assert "&lt;b&gt;1998" in refused.text
    assert "3 supported, 2 unsupported, 1 unchecked" in client.get(started.url).text
    assert client.get(reverse("export", args=[Query.objects.get().pk, "docx"])).status_code == 200


def test_a_citation_covers_the_sentences_before_it_only_where_its_source_speaks_of_them(check, web):
    before = [f"{POWER.replace('240', '420')}.", "The tidal station cost 5 million euros.", "It has 24 turbines."]

    claims = check(text=f"{' '.join(before)} It opened in 1998 ({web.url}/station). {POWER}.")["claims"]

    assert [claim["verdict"] for claim in claims] == ["unsupported", *["unchecked"] * 4]
    assert [claim["uncited"] for claim in claims] == [False, True, False, False, True]


def test_the_silence_of_a_teaser_an_abstract_or_a_front_page_proves_nothing(check, web):
    def page(path, head="", foot=""):
        text = f"<p>{POWER}.</p>" + "<p>People have long talked of the sea here, and of what it might give.</p>" * 9
        markup = f"<html><head>{head}</head><body><article>{text}</article>{foot}</body></html>"
        return web.add(path, Response(markup, headers={"Content-Type": "text/html"}))

    links = [
        page("/"),
        page("/teaser", foot="<aside>Subscribe to continue reading</aside>"),
        page("/paid", '<script type="application/ld+json">{"@type": "Article", "isAccessibleForFree": false}</script>'),
        page("/abstract", '<meta name="citation_doi" content="10.1234/abc">'),
        web.add("/moved", Response("", 302, headers={"Location": "/"})),
    ]
    said = [POWER, POWER.replace("240", "420"), "It employs 75 people"]

    claims = check(text="\n\n".join(f"{text} ({link})." for link in links for text in said))["claims"]

    verdicts = [claim["verdict"] for claim in claims]
    assert verdicts == ["supported", "unsupported", "unsupported", *["supported", "unsupported", "unchecked"] * 4]
    assert "only an abstract" in claims[5]["reason"]
    assert "front page" in claims[14]["reason"]


def test_a_figure_is_traced_in_a_paragraph_of_several_passages(check, web):
    web.pages["/long"] = "Marrow Bay", f"{POWER}. " + "Fishing boats pass its gates on the way out to sea. " * 20

    claims = check(text=f"Marrow Bay has a peak output of 310 megawatts ({web.url}/long).")["claims"]

    assert [claim["verdict"] for claim in claims] == ["unsupported"]


def test_lists_within_lists_stay_so_in_every_format_and_after_an_edit(check, web, api):
    lines = ["1. Power", f"   - {POWER} [1].", "     1. Deep", "   - Wide", "", "2. Age", "", "   Still age.", "3. End"]
    result = check(text="\n".join([*lines, "", f"[1] {web.url}/station"]))

    def outline(markdown):
        return re.findall(r"(?m)^ *(?:-|\d\.) \w+", markdown.partition("## References")[0])

    def saved(format):
        return io.BytesIO(api.send("GET", f"queries/{result['id']}/export/{format}").getvalue())

    expected = ["1. Power", "   - The", "     1. Deep", "   - Wide", "2. Age", "3. End"]
    assert outline(result["report"]["markdown"]) == expected
    assert html.fromstring(result["report"]["html"]).xpath("string(//ol/li/ul/li/ol/li)") == "Deep"
    indents = {one.text: one.paragraph_format.left_indent for one in docx.Document(saved("docx")).paragraphs}
    assert (indents["End"], indents["Wide"].pt, indents["Deep"].pt) == (None, 36, 54)
    assert re.search(r"1\. Deep\s.*Wide\s+2\. Age", parse("pdf", saved("pdf").read(), "", "", "").text, re.S)
    report = stored_report(Query.objects.get())
    replace_sentence(report, next(report.sentences()), [])
    assert outline(render(report).markdown)[2:] == ["   - Wide", "2. Age", "3. End"]
