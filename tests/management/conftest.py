import io
import json
from dataclasses import dataclass

import pytest
from django.core.management import load_command_class


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def command(transactional_db, capsys, monkeypatch, tmp_path):
    """Runs a command as the shell would, but in this process and in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        status = 0
        try:
            load_command_class("research", name).run_from_argv(["deertrail", name, *map(str, arguments)])
        except SystemExit as exit:
            status = exit.code
        return Ran(status, *capsys.readouterr())

    return run
