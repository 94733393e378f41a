"""What a command does before and around its own work."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from portal import machines
from portal.serving import listen
from research.errors import ResearchError
from tests.doubles.portal import Portal


def test_check_deploy_is_clean_with_an_https_address(tmp_path):
    result = Portal(tmp_path, PORTAL_URL="https://example.org/research").manage("check", "--deploy")
    assert (result.returncode, result.stderr) == (0, "")
    assert "no issues" in result.stdout


def test_an_unexpected_error_is_one_line_and_its_traceback_is_in_the_log(tmp_path):
    (tmp_path / "migrate.lock").mkdir()
    result = Portal(tmp_path).manage("backup", tmp_path / "backup.zip")
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert str(tmp_path / "deertrail.log") in result.stderr
    assert "Traceback" in (tmp_path / "deertrail.log").read_text()


@pytest.mark.parametrize(
    ("read", "url"), [(machines.database_from, "postgres://db/deertrail"), (machines.channel_layer_from, "redis://r")]
)
def test_a_missing_driver_names_the_extra(monkeypatch, read, url):
    monkeypatch.setattr(machines, "find_spec", lambda name: None)
    with pytest.raises(ImproperlyConfigured, match="`cluster` extra"):
        read(url)


@pytest.mark.parametrize("url", ["mysql://me:hunter2@db/deertrail", "postgres://me:hunter2@db", "db:5432"])
def test_a_wrong_database_url_is_refused_without_showing_it(monkeypatch, url):
    monkeypatch.setattr(machines, "find_spec", lambda name: True)
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL must look like") as refusal:
        machines.database_from(url)
    assert "hunter2" not in str(refusal.value)


def test_a_port_that_cannot_exist_is_refused():
    with pytest.raises(ResearchError, match="65535"):
        listen("127.0.0.1", 70000)
