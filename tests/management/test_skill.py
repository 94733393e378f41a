import shlex
from pathlib import Path

import pytest
from django.core.management import load_command_class

from tests.doubles.workflows import examples


@pytest.fixture
def home(tmp_path, monkeypatch, settings):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    settings.ENV_FILE = tmp_path / ".env"
    return tmp_path / "home"


def test_two_skills_are_written_for_each_kind_of_agent_and_their_commands_parse(command, home):
    assert command("skill", "install").status == 0

    files = sorted(home.glob("*/skills/*/*"))
    assert [file.relative_to(home).as_posix() for file in files] == [
        f"{agent}/skills/deertrail-{name}/SKILL.md"
        for agent in (".agents", ".claude")
        for name in ("research", "workflows")
    ]
    assert all(file.read_text().startswith(f"---\nname: {file.parent.name}\ndescription: ") for file in files)
    assert "## Primitives" in files[1].read_text()
    for _, name, *arguments in map(shlex.split, examples(files[0], "sh")[0].splitlines()):
        load_command_class("research", name).create_parser("deertrail", name).parse_args(arguments)
    assert command("skill", "install").out.count("Up to date") == 4


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(b"quick", b"deep"),
        lambda text: text + b"Mine.\n",
        lambda text: "Für mich".encode("latin-1"),
    ],
)
def test_a_changed_skill_is_kept_while_the_others_are_renewed(command, home, change):
    command("skill", "install")
    mine, other = sorted(home.glob("*/skills/deertrail-research/SKILL.md"))
    mine.write_bytes(changed := change(mine.read_bytes()))
    Path(".env").touch()

    ran = command("skill", "install")

    assert (ran.status, mine.read_bytes()) == (0, changed)
    assert f"Kept, since it was changed: {mine}" in ran.out
    assert f"PORTAL_ENV_FILE={Path('.env').absolute()}" in other.read_text()


def test_a_folder_that_cannot_be_written_is_named_and_the_other_is_filled(command, home):
    home.mkdir()
    (home / ".agents").touch()

    ran = command("skill", "install")

    assert ran.status == 1
    assert ".agents/skills/deertrail-research/SKILL.md cannot be written: Not a directory" in ran.err
    assert len(list(home.glob(".claude/skills/*/SKILL.md"))) == 2
