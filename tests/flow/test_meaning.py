"""Files are searched by meaning where a model can be had, and by words, with a notice, where not."""

import pytest

from research.llm.embedding.local import local_model
from research.models import Document, Vectors
from research.runs.results import result_of
from tests.doubles.embeddings import EmbeddingServer, write_model
from tests.doubles.model import error
from tests.doubles.pages import QUESTION
from tests.doubles.server import Response

BREACH = "Acme will notify the customer within 48 hours of a data breach."
UNLESS = "This does not apply to encrypted data."
TERMS = {"terms.md": f"# Content\nAcme assigns all title in the output.\n# Incidents\n{BREACH} {UNLESS}".encode()}
LEAK = "How fast must they tell us about a leak?"


@pytest.fixture
def endpoint(configure):
    with EmbeddingServer(models=["lab/tiny"]) as server:
        configure(OPENAI_BASE_URL=server.base_url, RESEARCH_EMBEDDING_MODEL="lab/tiny")
        yield server


def said(query):
    return [claim["text"] for claim in result_of(query)["claims"]]


def test_a_model_in_the_hubs_cache_works_offline_and_outlives_its_process(
    ask, configure, command, tmp_path, monkeypatch
):
    write_model(tmp_path / "models--lab--small/snapshots/abc")
    (tmp_path / "models--lab--small/refs").mkdir()
    (tmp_path / "models--lab--small/refs/main").write_text("abc")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("research.management.commands.download.find_spec", lambda name: None)
    configure(RESEARCH_EMBEDDING_MODEL="lab/small")
    assert "lab/small is ready" in command("download")
    local_model("lab/small", "").process.kill()

    query = ask(LEAK, files=TERMS)

    local_model("lab/small", "").stop()
    assert said(query) == [BREACH, UNLESS]
    assert "closest wording" in result_of(query)["report"]["markdown"]


def test_a_folder_without_a_model_is_named_and_words_still_answer(ask, configure, tmp_path):
    configure(RESEARCH_EMBEDDING_MODEL=tmp_path)
    query = ask("When will Acme notify the customer?", files=TERMS)
    assert said(query) == [BREACH, UNLESS]
    (notice,) = result_of(query)["notices"]
    assert "by words alone" in notice
    assert f"{tmp_path} has no model.onnx" in notice


def test_vectors_are_made_once_and_go_with_their_file(ask, endpoint):
    ask(LEAK, files=TERMS, no_model=True)
    endpoint.texts.clear()
    assert said(ask("Who owns it?", files=TERMS, no_model=True)) == ["Acme assigns all title in the output."]
    assert not any(UNLESS in text and BREACH in text for text in endpoint.texts)
    assert Vectors.objects.count() == 1
    Document.objects.all().delete()
    assert not Vectors.objects.exists()


@pytest.mark.parametrize("failure", [error(404, "No such model."), Response({"data": [{"embedding": None}]})])
def test_an_endpoint_that_gives_no_vectors_is_a_stored_step(ask, endpoint, failure):
    endpoint.failure = failure
    query = ask(LEAK, files=TERMS, no_model=True)
    assert query.status == "failed"
    assert "gave no vectors" in query.steps.get(key="meaning").result


def test_the_web_goes_by_words(ask, web, endpoint):
    assert ask(QUESTION, no_model=True, depth="quick").status == "done"
    assert endpoint.texts == []


def test_a_neighbours_code_is_never_the_closest(ask, endpoint):
    valves = {"valves.txt": b"Valve KX-4410-A is tightened to 22 Nm.\n\nValve KX-4410-B is tightened to 25 Nm."}
    assert said(ask("What torque for KX4410B?", files=valves, no_model=True)) == [
        "Valve KX-4410-B is tightened to 25 Nm."
    ]
    assert said(ask("What torque for KX-4410-F?", files=valves, no_model=True)) == []
