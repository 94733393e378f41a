import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import html

from research.models import Comment, Member, Podcast, Query, Source
from research.reading.types import Content
from research.report.report import Reference, Section
from research.runs.publish import add_version, render
from tests.doubles.reports import cite, long_report, report_of, sample_brief, supported
from tests.doubles.stored import UNCITED, store_query, store_report

MARKUP = '"><img src=x id=planted></script></textarea></title><b id=planted>'


@pytest.fixture(autouse=True)
def _signed_in(client, user):
    client.force_login(user)


def page_of(client, name, *arguments, **parameters):
    response = client.get(reverse(name, args=arguments), parameters)
    assert response.status_code == 200
    return html.fromstring(response.text)


def share(client, query):
    response = client.post(reverse("share", args=[query.pk]), follow=True)
    return html.fromstring(response.text).get_element_by_id("permalink").value


def test_every_citation_has_its_passage_and_every_link_its_target(client, user):
    page = page_of(client, "query", store_report(user).pk)
    evidence = json.loads(page.get_element_by_id("evidence-data").text)
    for chip in page.find_class("cite"):
        sentence = evidence["sentences"][int(chip.get("data-sentence"))]
        assert chip.get("data-source") in [evidence["passages"][index]["source"] for index in sentence["passages"]]
        assert evidence["sources"][chip.get("data-source")]["number"] == int(chip.text)
        assert f"claim-{sentence['verdict']}" in chip.getparent().classes
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.xpath("//a/@href") if link.startswith("#")} <= set(ids)
    assert page.xpath("//nav[@id='outline']//a/text()")[:3] == ["Summary", "Key points", "Vendors compared"]
    assert page.xpath("//p[contains(@class, 'doubts')]/a/@href") == ["#s-5", "#s-7"]


def test_sources_are_listed_as_cited_read_or_unreachable(client, user):
    sources = page_of(client, "query", store_report(user).pk).get_element_by_id("sources")
    read, unreachable = (" ".join(group.text_content().split()) for group in sources.find_class("uncited"))
    assert (
        "Score 0.82 · has all of the question's key words · undated"
        in sources.get_element_by_id("ref-3").text_content()
    )
    assert "Cited 9 times" in sources.get_element_by_id("ref-3").text_content()
    assert read.startswith("Read, not cited · 1 Boiler upkeep")
    assert unreachable.startswith("Unreachable · 1 Grant rules")
    assert "It answered 403." in unreachable


def test_the_report_page_takes_as_many_queries_for_a_long_report(client, user, django_user_model):
    counts = []
    for report, follow_ups in [(sample_brief(), 1), (long_report(sentences=60, sources=30), 8)]:
        query = store_report(user, report)
        for number in range(follow_ups):
            store_query(user, parent=query)
            colleague = django_user_model.objects.create_user(f"colleague-{follow_ups}-{number}")
            Member.objects.create(query=query, user=colleague)
            Comment.objects.create(query=query, author=colleague, section=f"section-{number}", text="Is it so?")
            add_version(query, render(report))
        with CaptureQueriesContext(connection) as queries:
            page_of(client, "query", query.pk, edit=1)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_stored_page_marks_the_passage_across_lines_and_pages(client, user):
    query = store_report(user)
    text = "𝕏 " * 30_000 + "\n# Costs\nBefore. First half\nsecond half. After.\n" + "filler\n" * 9000
    start, end = text.index("# Costs"), text.index(" After.")
    content = Content(title="Survey", text=text, page_starts=[0, text.index("second")])
    Source.objects.filter(query=query, key="survey").update(content=content.model_dump(mode="json"))

    page = page_of(client, "source", query.pk, "survey", start=start, end=end, sentence=0)
    assert page.xpath("//mark/text()") == ["Costs", "Before. First half", "second half."]
    assert page.get_element_by_id("passage").getparent().tag == "h2"
    assert page.xpath("//mark")[-1].getparent().getprevious().text == "p. 2"
    assert page.xpath("//a[contains(., 'Back to the report')]/@href")[0].endswith("#s-0")
    assert page.xpath("//a[. = 'Earlier text']/@href") == ["?start=0"]
    later = page.xpath("//a[. = 'Later text']/@href")[0].removeprefix("?start=")
    assert "filler" in page_of(client, "source", query.pk, "survey", start=later).text_content()
    assert client.get(reverse("source", args=[query.pk, "read"])).status_code == 404


def test_a_permalink_shows_the_report_and_nothing_else_until_it_is_revoked(client, user):
    query = store_report(user, question="A private question?", title="A private name", notices=["A private notice"])
    Comment.objects.create(query=query, author=user, section="summary", text="A private comment")
    dialog = page_of(client, "query", query.pk).get_element_by_id("share")
    assert "energy survey.pdf" in dialog.find_class("warning")[0].text_content()
    link = share(client, query)

    client.logout()
    response = client.get(link)
    assert "182,000 kWh" in response.text
    for private in ("A private", "owner", str(query.pk), UNCITED, "Boiler upkeep", "Grant rules", "Score", "Cost:"):
        assert private not in response.text
    assert "noindex" in response["X-Robots-Tag"]
    assert response["Referrer-Policy"] == "no-referrer"
    assert "no-store" in response["Cache-Control"]
    image = link + html.fromstring(response.text).xpath("//figure/img/@src")[0]
    assert client.get(image)["Content-Type"] == "image/jpeg"

    client.force_login(user)
    client.post(reverse("revoke", args=[query.pk]))
    assert (client.get(link).status_code, client.get(image).status_code) == (404, 404)
    assert share(client, query) != link


def test_a_report_from_the_web_alone_is_shared_without_a_warning_at_the_public_address(client, user, settings):
    settings.PORTAL_URL = "https://research.example.org"
    query = store_report(user, sample_brief())
    assert not page_of(client, "query", query.pk).get_element_by_id("share").find_class("warning")
    assert share(client, query).startswith("https://research.example.org/shared/")


def test_planted_markup_stays_text_and_only_web_addresses_become_links(client, user):
    report = report_of(
        supported(MARKUP, cite("page", MARKUP), cite("file", MARKUP), reason=MARKUP),
        title=MARKUP,
        sections=[Section(heading=MARKUP, blocks=report_of(supported("Text.")).summary)],
        references=[
            Reference(number=1, source="page", title=MARKUP, url="javascript:alert(1)", authors=[MARKUP]),
            Reference(number=2, source="file", kind="file", title=MARKUP),
        ],
    )
    query = store_report(user, report, question=MARKUP, title=MARKUP, notices=[MARKUP], share_token="token")
    Source.objects.update(title=MARKUP, reason=MARKUP, url="javascript:alert(1)", score_reasons=[MARKUP])
    failed = store_query(user, MARKUP, status="failed", error=MARKUP, parent=query)
    Comment.objects.create(query=query, author=user, section="summary", text=MARKUP)
    Podcast.objects.create(query=query, title=MARKUP, lines=[{"speaker": MARKUP, "content": MARKUP}])
    query.jobs.create(kind="revision", error=MARKUP, arguments={"section": "summary", "instruction": MARKUP})
    query.versions.update(note=MARKUP)
    user.templates.create(name=MARKUP, outline=MARKUP, tone=MARKUP)
    user.documents.create(name=MARKUP, size=1, in_library=True, error=MARKUP)
    pages = [
        page_of(client, "query", query.pk, edit=1),
        page_of(client, "templates"),
        page_of(client, "library"),
        *(page_of(client, name, one.pk) for name in ("query", "rename", "delete") for one in Query.objects.all()),
        page_of(client, "query", failed.pk, replay=1),
        page_of(client, "source", query.pk, "page", start=0, end=9),
        page_of(client, "permalink", "token"),
        page_of(client, "history"),
        page_of(client, "history", q=MARKUP + " unmatched"),
        page_of(client, "ask"),
    ]
    for page in pages:
        assert "id=planted" in page.text_content()
        assert not page.xpath("//*[@id='planted'] | //a[starts-with(@href, 'javascript')]")
        assert not page.xpath("//*[@style] | //style | //script[not(@src) and @type != 'application/json']")
