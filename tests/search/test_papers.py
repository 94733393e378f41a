"""Papers: found in an index, read whole where they are open, and cited as papers."""

from datetime import date

import pytest

from research.agents.common.dossier import Dossier, Finding
from research.agents.common.plans import Plan, PlanStep
from research.agents.researcher import gathering, papers
from research.agents.watcher.looking import Watched, read_again
from research.agents.watcher.memory import Memory
from research.publishing.appendices import Appendices
from research.publishing.formats.bibtex import bibtex_file
from research.reading.types import Paper
from research.report.report import Reference, Report
from research.search.types import Hit, SearchRequest
from tests.doubles.files import make_pdf
from tests.doubles.search import Web
from tests.doubles.search_services import Item
from tests.doubles.server import Response

TITLE, ABSTRACT, DOI = "Lunar tides in estuaries", "Tides rise twice a day.", "10.1000/tides_1"
BODY = " ".join(f"Gauge {n} in the estuary rose by {n + 7} cm under the lunar tides." for n in range(70))
STEP = PlanStep("1", "Tides", ["tides"], kind="papers")
PDF = "application/pdf"
JATS = """<article xmlns:mml="http://www.w3.org/1998/Math/MathML">
  <front><article-meta><abstract><p>Tides rise twice a day.</p></abstract></article-meta></front>
  <body><sec><title>Results</title>
    <p>It moved 10<sup>6</sup> tonnes in 2019<sup><xref ref-type="bibr">4</xref></sup> and 2020<xref ref-type="bibr"
    >5</xref>, as before [<xref ref-type="bibr">6</xref>].</p>
    <table-wrap><label>Table 1</label><caption><p>Ranges.</p></caption><table>
      <thead><tr><th>Bay</th><th>Range</th></tr></thead><tbody><tr><td>North</td><td>4.2</td></tr></tbody>
    </table></table-wrap></sec></body>
  <back><ref-list><ref><mixed-citation>Tides never rise.</mixed-citation></ref></ref-list></back></article>"""


async def found_and_read(run):
    return await gathering.read_hits(run, "pages", STEP, (await gathering.search(run, STEP, "low-water tides")).hits)


@pytest.fixture
def site(world):
    pages = {
        "/paper": (TITLE, BODY),
        "/landing": (TITLE, "Buy this article. " * 30),
        "/other": ("Shop", "Hats. " * 900),
    }
    return world.stack.enter_context(Web(pages))


@pytest.mark.parametrize("name", ["arxiv", "openalex", "semanticscholar"])
async def test_the_open_copy_is_read_and_cited_as_the_index_has_it(world, start, site, name):
    item = Item(TITLE, "http://arxiv.org/abs/2403.1v2", ABSTRACT, date(2024, 3, 1), DOI, site.address("/paper"))
    world.serve(name, item)
    (source,) = await found_and_read(start(name))
    assert "Gauge 69 in the estuary rose by 76 cm" in source.content.text
    assert (source.title, source.url, source.content.authors) == (TITLE, item.pdf, ["First Author"])
    preprint = Paper(venue="arXiv", year=2024, doi="10.48550/arXiv.2403.1")
    article = Paper(venue="Journal of Tides & Seas", kind="journal", year=2024, doi=DOI)
    assert source.content.paper == (preprint if name == "arxiv" else article)


@pytest.mark.parametrize("trouble", ["/gone", "/landing", "/other", "denied", "slow"])
async def test_else_the_abstract_stands_in_and_says_so(world, start, site, monkeypatch, trouble):
    site.add("/gone", Response("Forbidden", 403))
    if trouble == "slow":
        site.page_delay = 1
        monkeypatch.setattr(papers, "FULL_TEXT_SECONDS", 0.1)
    copy = site.address(trouble if "/" in trouble else "/paper")
    world.serve(
        "semanticscholar", Item(TITLE, pdf=copy), Item("Neap tides", "https://a.org/"), Item("Ebb", "https://b.org/")
    )
    monkeypatch.setattr(gathering, "PATIENCE_SECONDS", 0)
    source, *_ = await found_and_read(start("semanticscholar", deny_domains=["127.0.0.1"] * (trouble == "denied")))
    assert (source.title, source.content.text, source.content.paper.abstract_only) == (TITLE, ABSTRACT, True)
    assert trouble != "denied" or not site.requests


async def test_pubmed_central_is_read_through_the_api(world, start):
    closed = Item("Closed", text="It moved 10<sup>6</sup> tonnes.")
    service = world.serve("pubmed", Item(TITLE, doi=DOI), closed)
    service.articles = {"1": JATS, "2": "<article><front/></article>"}
    whole, abstract = await found_and_read(start("pubmed"))
    assert whole.content.text.splitlines() == [
        ABSTRACT,
        "# Results",
        "It moved 10^6 tonnes in 2019 and 2020 [5], as before [6].",
        "Table 1",
        "Ranges.",
        "Bay: North | Range: 4.2",
    ]
    assert whole.url == "https://pmc.ncbi.nlm.nih.gov/articles/PMC1/"
    assert whole.content.paper == Paper(venue="Journal of Tides & Seas", kind="journal", year=2021, doi=DOI)
    assert (whole.content.published, whole.content.tables) == (None, [])
    assert (abstract.content.text, abstract.content.paper.doi) == ("It moved 10^6 tonnes.", "")
    assert abstract.content.paper.abstract_only
    assert world.turns.count(("pubmed", 0.8)) == len(service.requests) - len(service.queries)


async def test_a_watch_never_takes_the_abstract_for_a_changed_paper(world, start):
    service = world.serve("pubmed", Item(TITLE, doi=DOI), Item("Closed"))
    service.articles = {"1": JATS}
    earlier = await found_and_read(start("pubmed"))
    watched = Watched(Report(title=""), {one.key: one for one in earlier}, Memory())
    unfound = [await read_again(start("pubmed"), one, None, watched) for one in earlier]
    assert [one.content for one in unfound] == [one.content for one in earlier]
    service.articles = {"1": "<article/>"}
    hit, _ = (await gathering.search(start("pubmed"), STEP, "tides")).hits
    assert (await read_again(start("pubmed"), earlier[0], hit, watched)).status == "failed"


async def test_a_paper_in_two_indexes_is_one_hit_and_keeps_its_retraction(world):
    world.serve("semanticscholar", Item(TITLE, doi=DOI.upper(), pdf="https://example.org/a.pdf"))
    pubmed = world.serve("pubmed", Item(TITLE, doi=DOI))
    pubmed.articles, pubmed.publication_type = {"1": JATS}, "Retracted Publication"
    searcher = world.searcher("semanticscholar", "pubmed")
    (hit,) = (await searcher.search(SearchRequest(query="tides", kind="papers"))).hits
    assert (hit.title, len(hit.full_texts)) == (f"RETRACTED: {TITLE}", 2)


async def test_a_paper_that_two_searches_find_in_two_indexes_is_one_source(world, start, site):
    lines = BODY.replace(". ", ".\n").split("\n")
    pdf = make_pdf([TITLE, *lines[:35]], lines[35:])
    world.serve("semanticscholar", Item(TITLE, doi=DOI.upper(), pdf=site.add("a.pdf", Response(pdf, 200, PDF))))
    world.serve("openalex", Item(TITLE, "https://b.org/", doi=DOI, pdf=site.address("/paper")))
    pubmed = world.serve("pubmed", Item(TITLE, text="Gauge 7 in the estuary rose by 14 cm.", doi=DOI))
    pubmed.publication_type = "Retracted Publication"
    run, findings = start(), []
    for name in ("pubmed", "semanticscholar", "openalex"):
        (source,) = await found_and_read(start(name))
        run.sources.put(source)
        findings.append(Finding(STEP, run.sources.passages_of(source)[:1], sources=[source]))
    dossier = Dossier(Plan("Tides", [STEP]), [])

    await dossier.add(run.sources, findings)

    (kept,) = dossier.sources()
    assert (kept.title, kept.url, len(kept.content.page_starts)) == (f"RETRACTED: {TITLE}", site.address("a.pdf"), 2)
    assert "Gauge 69 in the estuary rose by 76 cm" in kept.content.text
    assert {passage.source for passage in dossier.passages()} == {kept.key}


async def test_a_publishers_page_declares_its_paper(start, site):
    tags = {"conference_title": "Tides 2020", "doi": f"doi:{DOI}", "publication_date": "2020/06"}
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags.items())
    site.add("/own", Response(f"<html><head>{head}</head><body><p>{BODY}</p></body></html>", 200, "text/html"))
    source = await gathering.read(start(), Hit(url=site.address("/own"), title=TITLE))
    assert source.content.paper == Paper(venue="Tides 2020", kind="conference", year=2020, doi=DOI)


def test_references_and_bibtex_name_the_venue_year_and_doi():
    paper = Paper(venue="Tides & Seas", kind="journal", year=2021, doi=DOI, abstract_only=True)
    authors, url = ["First Author", "Tide Study Group"], "https://example.org/a"
    reference = Reference(number=1, source="a", title=TITLE, url=url, authors=authors, paper=paper)
    report = Report(title="Tides", references=[reference])
    assert Appendices(report, False).details(reference) == (
        f"First Author, Tide Study Group · Tides & Seas, 2021 · doi:{DOI} · only the abstract was read"
    )
    reference.published = date(2020, 12, 30)
    head, *fields = bibtex_file(report).partition("@")[2].splitlines()
    assert head.startswith("article{")
    assert fields[1:] == [
        "  author = {First Author and {Tide Study Group}},",
        "  year = {2021},",
        f"  doi = {{{DOI}}},",
        f"  url = {{{url}}},",
        r"  journal = {Tides \& Seas},",
        "}",
    ]
    assert Paper(doi="10.1000/x}, note = {\\input").doi == ""
