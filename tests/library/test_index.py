import json
from datetime import UTC, datetime

import pytest
from asgiref.sync import async_to_sync
from django.core.management import CommandError
from django.db import connection

from research.library import own_files, readings
from research.library.index import full_text, words
from research.library.scopes import in_use
from research.models import Entry, Job, Part, Query, Vectors
from research.reading import batches, isolation
from research.runs import follow_ups, opening
from research.workers import indexing
from tests.agents.test_grid import cells
from tests.doubles.embeddings import EmbeddingServer
from tests.doubles.files import make_pdf
from tests.doubles.library import add, upload

FILES = {
    "leases/alder/terms.txt": "The tenant may terminate this lease after giving three months of notice in writing.",
    "leases/birch.md": "The landlord repairs the roof, and the tenant pays 1,200 a month under code AB-12-C.",
    "合同.txt": "本合同的违约金为总价的百分之五。任何一方可以提前三十天书面通知解除合同。",
    "haus.txt": "Die Mieter der Häuser dürfen die Wohnungen nicht ohne die Zustimmung des Vermieters untervermieten.",
}
ALDER, BIRCH = list(FILES)[:2]
STATION = "The Marrow Bay station has 24 turbines in all."


@pytest.fixture
def listed(user, api_of):
    send = api_of(user)
    return lambda query: [file["name"] for file in send("GET", f"files?{query}").json()["items"]]


@pytest.fixture
def large(user, monkeypatch):
    """More files than a run takes."""
    monkeypatch.setattr("research.flow.options.MAX_FILES", 3)
    own_files.add_all(user, [upload(name, text) for name, text in {**FILES, "plants/station.txt": STATION}.items()])


def test_files_are_found_as_one_types_in_any_language_and_can_be_narrowed(work, user, listed, api_of):
    changed = datetime(2020, 6, 15, 12, tzinfo=UTC).timestamp()
    own_files.add_all(user, [upload(name, text, changed=changed * (name == BIRCH)) for name, text in FILES.items()])
    add(
        user,
        "history.md",
        "The war began with gunpowder.\n\n" + "Years went by and by.\n\n" * 200 + "A treaty ended it.",
    )
    work()
    expected = {
        **{f"search=tenants {'terminating'[:length]}": [ALDER] for length in range(4, 12)},
        "search=违约金": ["合同.txt"],
        "search=解": ["合同.txt"],
        "search=die Wohnung Haus": ["haus.txt"],
        "search=1200 ab12c": [BIRCH],
        "search=ALDER": [ALDER],
        'search=roof" OR (NEAR* %26 ! \\ %00': [],
        "search=roof notice": [],
        "search=war": ["history.md"],
        "search=gunpowder treaty": ["history.md"],
        "search=tenant&folder=Alder/": [ALDER],
        "folder=lease": [],
        "folder=leases&until=2020-06-15": [BIRCH],
        "folder=leases&since=2020-06-16&kind=text": [ALDER],
        "search=tenant&kind=pdf": [],
    }
    assert {query: listed(query) for query in expected} == expected
    assert api_of(user)("GET", "files?search=roof").json()["items"][0]["excerpt"] == FILES[BIRCH]


def test_only_what_changes_is_indexed_again(work, user, listed, monkeypatch):
    own_files.add_all(user, [upload(name, text) for name, text in FILES.items()])
    work()
    parts = set(Part.objects.values_list("pk", flat=True))
    old = add(user, BIRCH, "The landlord mends the gutter.").replaced
    work()
    assert len(parts - set(Part.objects.values_list("pk", flat=True))) == 1
    assert (listed("search=roof"), listed("search=gutter")) == ([], [BIRCH])
    own_files.restore_version(user, old.pk)
    work()
    assert (listed("search=roof"), listed("search=gutter")) == ([BIRCH], [])
    own_files.remove_files(user, [old.pk])
    assert (listed("search=roof"), Part.objects.count()) == ([], 3)

    monkeypatch.setattr(words, "index_version", lambda: "newer")
    assert (words.state_of(in_use()).waiting, listed("search=tenant")) == (3, [ALDER])
    indexing.catch_up()
    work()
    assert list(Entry.objects.values_list("version", flat=True)) == ["newer"] * 3


@pytest.fixture
def started(monkeypatch):
    """The parsers' processes."""
    started, run_parser = [], isolation.run_parser
    for module in (batches, isolation):
        monkeypatch.setattr(module, "run_parser", lambda *job, **how: started.append(1) or run_parser(*job, **how))
    return started


def test_a_runs_short_files_share_parsers_too(ask, started, monkeypatch):
    monkeypatch.setattr(readings, "PROCESSES", 1)
    files = {f"{n}.pdf": make_pdf([f"The pump costs {n}00 euros."]) for n in (1, 2, 3)}

    query = ask("Pumps", files=files, columns=["What does the pump cost?"])

    assert len(started) == 1
    assert cells(query, "text") == [[f"The pump costs {n}00 euros."] for n in (1, 2, 3)]


def test_short_files_share_a_parser_and_one_that_fails_is_listed(work, user, listed, api_of, started):
    files = {f"{n}.pdf": make_pdf(["Nothing of note."], [f"The word is number{'abc'[n]}."]) for n in range(3)}
    own_files.add_all(user, [upload(name, data) for name, data in {"0-bad.pdf": b"%PDF-1.4 torn", **files}.items()])
    work()
    assert (len(started), listed("failed=true")) == (2, ["0-bad.pdf"])
    assert [(hit["name"], hit["page"]) for hit in api_of(user)("GET", "files?search=numberb").json()["items"]] == [
        ("1.pdf", 2)
    ]
    assert api_of(user)("GET", "library").json().items() >= {"files": 4, "waiting": 0, "failed": 1}.items()


def test_indexing_that_is_cut_off_goes_on_with_the_smallest_library_first(work, user, stranger, monkeypatch):
    monkeypatch.setattr(words, "BATCH_FILES", 2)
    read, read_file = [], readings.read_file
    monkeypatch.setattr(readings, "read_file", lambda name, data: read.append(name) or read_file(name, data))
    own_files.add_all(user, [upload(name, text) for name, text in FILES.items()])
    add(stranger, "late.txt", STATION)
    async_to_sync(words.index_some)(in_use())
    assert read == ["late.txt"]
    monkeypatch.setattr(indexing, "TURN_SECONDS", 0)
    work()
    assert (sorted(read), Job.objects.count()) == (sorted([*FILES, "late.txt"]), 0)


def test_a_run_on_a_large_library_opens_what_the_index_chooses_and_says_so(work, user, large, command, model):
    result = json.loads(command("research", "How many turbines?", "--user", "owner", "--library", "--json"))
    assert [source["title"] for source in result["sources"]] == ["plants/station.txt"]
    assert "The index chose 1 of 5 files, and the others were not opened." in result["report"]["markdown"]
    assert "Read all" not in result["report"]["markdown"]
    assert not any("All were read" in prompt for prompt in model.prompts("section"))

    own_files.remove_files(user, [Query.objects.get().documents.get().pk])
    add(user, "new.txt", "The Gull Point farm has 9 turbines in all.")
    again = follow_ups.submit_again(Query.objects.get()).query
    work()
    assert [file.name for file in again.documents.all()] == ["new.txt"]

    asked = ("research", "Who repairs the roof?", "--user", "owner", "--library", "--no-model", "--json")
    result = json.loads(command(*asked, "--folder", "leases"))
    assert {source["title"] for source in result["sources"]} == {ALDER, BIRCH}
    assert [json.loads(command(*asked))["cached"] for _ in range(2)] == [False, True]
    add(user, "more.txt", STATION)
    assert not json.loads(command(*asked))["cached"]


def test_a_run_names_the_files_that_it_could_not_search(work, user, large, command, monkeypatch):
    work()
    add(user, "late.txt", STATION)
    monkeypatch.setattr(opening, "PATIENCE_SECONDS", 0)
    result = json.loads(command("research", "How many turbines?", "--user", "owner", "--library", "--json"))
    assert "Not indexed yet, and so not searched: late.txt." in result["notices"]
    with pytest.raises(CommandError, match=r"found nothing on this in 6 files.*late\.txt"):
        command("research", "Which zebras yodel?", "--user", "owner", "--library")


def test_a_fault_with_one_file_and_a_slow_erasure_hold_up_nothing(work, user, large, listed, monkeypatch):
    monkeypatch.setattr(words, "language_of", lambda text: {True: "en"}[text.isascii()])
    work()
    assert listed("failed=true") == ["haus.txt", "合同.txt"]
    with monkeypatch.context() as slow:
        slow.setattr(full_text, "MERGE_SECONDS", 0)
        own_files.empty_library(user)
    work()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            assert not any(b"marrow" in block for (block,) in cursor.execute("SELECT block FROM research_words_data"))


def test_meaning_follows_the_words_and_finds_a_file_that_they_miss(work, user, large, configure, command):
    add(user, "nda.txt", "Neither party may solicit the employees of the other for one year.")
    with EmbeddingServer() as server:
        configure(OPENAI_BASE_URL=server.base_url, RESEARCH_EMBEDDING_MODEL="subjects")
        work()
        kept = list(Vectors.objects.values_list("pk", "tag"))
        assert len(kept) == Entry.objects.count()
        command("research", "Can we poach staff?", "--user", "owner", "--library", "--no-model")
    assert Query.objects.get().documents.filter(name="nda.txt").exists()
    assert list(Vectors.objects.values_list("pk", "tag")) == kept
