import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, JsonValue, ValidationError

from research.agents.critic.judge import MOST_SENTENCES, Claim, check_claims
from research.config.configuration import load_configuration
from research.errors import SettingsError
from research.flow.run import Run
from research.management import arguments, stage
from research.reading.parsers.charsets import decode
from research.reading.text import clean
from research.reading.types import MAX_FILE_BYTES
from research.text.languages import clean_language, detect

ROWS_AT_ONCE = 4 * MOST_SENTENCES


class Row(BaseModel):
    id: JsonValue = None
    claim: str
    evidence: str | list[str]


class Command(stage.Command):
    help = "Checks sentences against their evidence: JSON Lines of {id, claim, evidence} in, {id, verdict, reason} out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="A JSON Lines file, or - for standard input.")
        parser.add_argument("--language", default="", metavar="CODE", help="Default: each sentence's own.")
        parser.add_argument(
            "--no-model", action="store_true", help="Use the rules alone, although a model is configured."
        )

    def handle(self, *args: Any, **given: Any) -> None:
        language = given["language"] and clean_language(given["language"])
        rows = list(parse(given["file"], read_text(given["file"])))
        if not rows:
            raise SettingsError(f"{given['file']} has no lines to check.")

        async def verify(run: Run) -> None:
            for start in range(0, len(rows), ROWS_AT_ONCE):
                group = rows[start : start + ROWS_AT_ONCE]
                findings = await check_claims(run, f"verify/{start}", [as_claim(row, language) for row in group])
                for row, finding in zip(group, findings, strict=True):
                    self.print_json({"id": row.id, "verdict": finding.verdict, "reason": finding.reason}, indent=None)

        self.run_alone(verify, load_configuration(), depth="deep", language=language, no_model=given["no_model"])


def as_claim(row: Row, language: str) -> Claim:
    evidence = [row.evidence] if isinstance(row.evidence, str) else row.evidence
    return Claim(
        clean(row.claim), tuple(clean(text) for text in evidence if text.strip()), language or detect(row.claim)
    )


def read_text(name: str) -> str:
    try:
        with sys.stdin.buffer if name == "-" else arguments.as_path(name).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"{name} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise SettingsError(f"{name} is over the limit of 50 MB. Split it.")
    return decode(data)


def parse(name: str, text: str) -> Iterator[Row]:
    """Every line is checked before any is paid for. One without an id gets its line number."""
    # Not splitlines(): JSON may hold U+2028 and the like inside a string.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
            row = Row.model_validate({"id": number} | {key.strip().lower(): value for key, value in fields.items()})
        except ValidationError as error:
            fault = error.errors()[0]
            raise SettingsError(f"{name}, line {number}: `{fault['loc'][0]}` must be there, as text.") from None
        except (ValueError, AttributeError, RecursionError):
            raise SettingsError(f"{name}, line {number} is not a JSON object. Write one on each line.") from None
        if not row.claim.strip():
            raise SettingsError(f"{name}, line {number}: `claim` is empty.")
        yield row
