"""What decides the text that a file gives."""

import hashlib
import re
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

CODE = Path(__file__).parent


@cache
def parser_version() -> str:
    """A digest of this package's code and of the libraries that are installed, extras too. Nobody has to raise it."""
    digest = hashlib.sha256(" ".join(libraries()).encode())
    for path in sorted(CODE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def libraries() -> list[str]:
    found = []
    for requirement in metadata.requires("deertrail") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        with suppress(metadata.PackageNotFoundError):
            found.append(f"{name}=={metadata.version(name)}")
    return found
