"""A citation's own page of a PDF, as a picture."""

import io
import json

import pytest
from django.urls import reverse
from django.utils import timezone
from lxml import html
from PIL import Image

from research.evidence.sources import file_key
from research.models import Document, Member, Source
from research.reading.parsers.pdf.document import read_pdf
from research.report.report import Citation, Paragraph, Reference, Report, Section, Sentence
from tests.doubles.files import make_pdf
from tests.doubles.stored import store_report

PDF = make_pdf(["Terms of the lease."], ["The rent is 900 euros.", "", "The landlord's secret."])
KEY, QUOTE = file_key("a" * 16), "The rent is 900 euros."


@pytest.fixture
def query(client, user):
    content = read_pdf(PDF, "lease.pdf")
    start = content.text.index(QUOTE)
    cited = Sentence(text=QUOTE, citations=[Citation(source=KEY, start=start, end=start + 22, quote=QUOTE, page=2)])
    report = Report(
        title="Rent",
        sections=[Section(id="rent", heading="Rent", blocks=[Paragraph(sentences=[cited])])],
        references=[Reference(number=1, source=KEY, kind="file", title="lease.pdf")],
    )
    query = store_report(user, report, share_token="token")
    Source.objects.filter(query=query, key=KEY).update(content=content.model_dump(mode="json"))
    query.documents.add(Document.objects.create(owner=user, name="lease.pdf", sha256="a" * 64, size=1, data=PDF))
    client.force_login(user)
    return query


def pictures(client, query):
    page = client.get(reverse("source", args=[query.pk, KEY]), {"start": 20, "end": 42})
    return html.fromstring(page.text).xpath("//*[@id='original']//img/@src")


def is_offered(client, address):
    data = html.fromstring(client.get(address).text).get_element_by_id("evidence-data").text
    return json.loads(data)["sources"][KEY]["has_original"]


def test_the_owner_sees_the_page_with_the_passage_highlighted(client, query):
    assert is_offered(client, reverse("query", args=[query.pk]))
    [address] = pictures(client, query)
    response = client.get(address)
    picture = Image.open(io.BytesIO(response.content))
    blue = [picture.getpixel((164, round(y * picture.height / 842)))[2] for y in (117, 141)]
    assert blue[0] < 200 < blue[1]
    assert client.get(address, headers={"If-None-Match": response["ETag"]}).status_code == 304
    assert client.get(reverse("original_page", args=[query.pk, KEY, 3])).status_code == 404


@pytest.mark.parametrize(("role", "sees"), [("editor", True), ("reader", False), (None, False)])
def test_whoever_gets_only_excerpts_gets_no_page(client, query, django_user_model, role, sees):
    [address] = pictures(client, query)
    assert not is_offered(client, reverse("permalink", args=["token"]))
    client.force_login(other := django_user_model.objects.create(username="colleague"))
    if role:
        Member.objects.create(query=query, user=other, role=role)
        assert is_offered(client, reverse("query", args=[query.pk])) == bool(pictures(client, query)) == sees
    assert client.get(address, headers={"If-None-Match": f'"{KEY}"'}).status_code == (304 if sees else 404)


def test_a_file_that_was_removed_is_shown_as_text(client, query):
    [address] = pictures(client, query)
    query.documents.update(retired=timezone.now())
    assert (pictures(client, query), client.get(address).status_code) == ([], 404)
    assert not is_offered(client, reverse("query", args=[query.pk]))
