import io
import json
from dataclasses import dataclass

import pytest
from django.core.management import CommandError, call_command

from tests.doubles.pages import QUESTION
from tests.doubles.workflows import module


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def result(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return {claim["text"]: claim["verdict"] for claim in self.result["claims"]}


@pytest.fixture
def command(transactional_db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def call(*arguments):
        out, err = io.StringIO(), io.StringIO()
        try:
            call_command(*arguments, stdout=out, stderr=err)
        except CommandError as error:
            return Ran(error.returncode, out.getvalue(), str(error))
        return Ran(0, out.getvalue(), err.getvalue())

    return call


@pytest.fixture
def run_file(command, tmp_path):
    def run(source, *options):
        (tmp_path / "trial.py").write_text(source)
        return command("research", QUESTION, "--workflow", "trial.py", "--depth", "quick", "--json", *options)

    return run


@pytest.fixture
def run_body(run_file):
    return lambda body, *options: run_file(module(body), *options)
