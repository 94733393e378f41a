"""What our commands share: one line for an error, and the exit status that interface scripts rely on."""

import io
import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from research.errors import ResearchError, SettingsError
from research.models import Query
from research.refusals import Refused

FAILED, WRONG_CALL = 1, 2


class Command(BaseCommand):
    # The checks import every page, which a command would wait for and never use.
    requires_system_checks: Any = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

        def error(message: str) -> NoReturn:
            self.stop(f"{message[:1].upper()}{message[1:]}. See `{prog_name} {subcommand} --help`.", WRONG_CALL)

        parser.error = error  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        # Reports are UTF-8, whatever the terminal's locale says.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            return super().execute(*args, **options)
        except ResearchError as error:
            self.stop(str(error), WRONG_CALL if isinstance(error, SettingsError | Refused) else FAILED)
        except BrokenPipeError:
            sys.exit(FAILED)

    def stop(self, message: str, status: int) -> NoReturn:
        if not self._called_from_command_line:  # type: ignore[attr-defined]
            raise CommandError(message, returncode=status)
        self.tell(message)
        sys.exit(status)

    def tell(self, message: str) -> None:
        """Progress and errors, on stderr."""
        self.stderr.write(message, style_func=str)

    def hand_over(self, data: bytes, path: Path | None) -> None:
        if path:
            write_file(path, data)
            self.tell(f"Saved {path}")
        else:
            sys.stdout.buffer.write(data)

    def print_json(self, value: object, indent: int | None = 2) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False, indent=indent))
        self.stdout.flush()


def find_user(username: str) -> User:
    if user := User.objects.filter(username=username).first():
        return user
    raise SettingsError(f"There is no user named {username!r}. Create one in the portal, or with `createsuperuser`.")


def user_in(given: Mapping[str, Any]) -> User:
    """The one that --user names, or else the command line's own."""
    from research.runs.submit import command_line_owner

    return find_user(given["user"]) if given["user"] else command_line_owner()


def find_query(id: str) -> Query:
    try:
        return Query.objects.get(pk=id.strip())
    except (Query.DoesNotExist, ValidationError):
        raise SettingsError(f"There is no query with the id {id!r}. Check the id, and PORTAL_DATA_DIR.") from None


def check_writable(path: Path) -> None:
    """Before the work is done and paid for."""
    existed = path.exists()
    write_file(path, b"", "ab")
    if not existed:
        path.unlink()


def write_file(path: Path, data: bytes, mode: str = "wb") -> None:
    try:
        with path.open(mode) as file:
            file.write(data)
    except OSError as error:
        raise SettingsError(f"{path} cannot be written: {error.strerror}. Choose another path.") from error
