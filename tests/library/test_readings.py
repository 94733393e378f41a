import json

import pytest

from research.library import readings
from research.models import Query, Reading, Status
from research.reading import version
from research.runs import cache

QUESTION = "What does the pump cost?"


@pytest.fixture
def parsers(monkeypatch):
    """The names of the files that were parsed. `improve` stands for an upgrade, after which 900 reads as 950."""

    class Parsed(list):
        improved = False

        def improve(self):
            self.improved = True
            for module in (readings, cache):
                monkeypatch.setattr(module, "parser_version", lambda: "better")

    def read(name, data):
        parsed.append(name)
        return read_file(name, b"Prices.\n\n" + data.replace(b"900", b"950") if parsed.improved else data)

    parsed, read_file = Parsed(), readings.read_file
    monkeypatch.setattr(readings, "read_file", read)
    return parsed


@pytest.fixture
def ask(transactional_db, user, command, tmp_path):
    def run(name="prices.txt", text="The pump costs 900 euros."):
        (tmp_path / name).write_text(text)
        return json.loads(command("research", QUESTION, "--user", "owner", "--docs", tmp_path / name, "--json"))

    return run


def test_a_better_parser_reaches_an_old_file_and_the_old_report_keeps_its_text(ask, parsers, client, user):
    old = ask()
    assert ask()["cached"]
    parsers.improve()
    assert ask()["claims"][0]["citations"][0]["quote"].endswith("950 euros.")
    assert (parsers, Reading.objects.get().version) == (["prices.txt"] * 2, "better")
    client.force_login(user)
    assert "900 euros" in client.get(f"/queries/{old['id']}/sources/{old['sources'][0]['key']}/").text


def test_a_resumed_run_goes_on_with_the_text_that_it_began_with(ask, parsers, command):
    begun = Query.objects.filter(pk=ask()["id"])
    begun.update(status=Status.FAILED, report=None)
    begun.get().steps.create(key="paid-for", result="1")
    parsers.improve()
    ask()
    assert "900 euros" in command("research", "--resume", begun.get().pk)


def test_the_same_bytes_are_parsed_once_under_any_name(ask, parsers):
    table = 'Item;Cost\nThe pump;"1.234"\nThe valve;"2.345"\n'
    ask("a.csv", table)
    [notice] = [notice for notice in ask("b.csv", table)["notices"] if "column" in notice]
    assert (parsers, notice[:9]) == (["a.csv"], "In b.csv,")


def test_the_version_follows_the_code_and_what_is_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(version, "CODE", tmp_path)
    seen = {version.parser_version.__wrapped__()}
    (tmp_path / "parser.py").write_text("pass")
    seen.add(version.parser_version.__wrapped__())
    installed = version.metadata.version
    monkeypatch.setattr(version.metadata, "version", lambda name: "99" if name == "rapidocr" else installed(name))
    assert len({*seen, version.parser_version.__wrapped__()}) == 3
