import hashlib
import shlex
import sys
from argparse import ArgumentParser
from pathlib import Path
from string import Template
from typing import Any

from django.conf import settings

from research.errors import ResearchError
from research.management import base

SKILLS = Path(__file__).parents[1] / "skills"
# Codex and Pi read the first, and Claude Code the second.
FOLDERS = (".agents/skills", ".claude/skills")
SEAL = "\n<!-- `deertrail skill install` renews this file only while the text above has this digest: "


class Command(base.Command):
    help = "Teaches coding agents to research and check with Deertrail, and to write its workflows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["install"], help="Writes two skills, and keeps any that you changed.")

    def handle(self, *args: Any, **given: Any) -> None:
        from research.workflows.authoring import guide_in

        guide = guide_in((settings.MANUAL_DIR / "workflows.md").read_text(encoding="utf-8"))
        values, failures = {"command": own_command(), "manual": settings.MANUAL_DIR, "guide": guide}, []
        for template in sorted(SKILLS.glob("*.md")):
            text = Template(template.read_text(encoding="utf-8")).substitute(values)
            for folder in FOLDERS:
                path = Path.home() / folder / template.stem / "SKILL.md"
                try:
                    self.stdout.write(install(path, sealed(text)))
                except OSError as error:
                    failures.append(f"{path} cannot be written: {error.strerror}.")
        if failures:
            raise ResearchError("\n".join(failures))


def own_command() -> str:
    """An agent works in any folder and with its own PATH, and must still find this installation and its settings."""
    file = settings.ENV_FILE
    places = [f"PORTAL_DATA_DIR={settings.DATA_DIR}", *[f"PORTAL_ENV_FILE={file}"] * file.is_file()]
    # With -P, a module of the agent's folder cannot stand in for one of ours.
    return shlex.join(["env", *places, sys.executable, "-P", "-m", "deertrail"])


def sealed(text: str) -> str:
    return f"{text}{SEAL}{hashlib.sha256(text.encode()).hexdigest()[:16]} -->\n"


def install(path: Path, text: str) -> str:
    if path.exists():
        present = path.read_text(encoding="utf-8", errors="replace")
        if present == text:
            return f"Up to date: {path}"
        if present != sealed(present.partition(SEAL)[0]):
            return f"Kept, since it was changed: {path} (delete it to get the new one)"
    path.parent.mkdir(parents=True, exist_ok=True)
    # Half a file would pass for the user's own ever after.
    whole = path.with_suffix(".new")
    whole.write_text(text, encoding="utf-8")
    whole.replace(path.resolve())
    return f"Wrote {path}"
