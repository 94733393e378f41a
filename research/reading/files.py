"""Read users' files."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from pathlib import Path

from research.errors import SettingsError
from research.messages import msg
from research.reading.formats import (
    ENDINGS,
    HIDDEN,
    OTHER_DOCUMENTS,
    SUPPORTED,
    TOO_LARGE_FILE,
    can_recognise,
    detect_format,
    is_picture,
)
from research.reading.isolation import parse_safely
from research.reading.text import one_line
from research.reading.types import MAX_FILE_BYTES, MAX_FILES, Content, Unreadable

# Subfolders whose pictures are parts of other documents.
ILLUSTRATIONS = re.compile(r"(^|/)(images|img|assets|static|[^/]+_files)(/|$)", re.I)


async def read_file(name: str, data: bytes) -> Content:
    if cause := refuse_file(name, len(data), data):
        raise Unreadable(cause)
    return await parse_safely(detect_format(name, data), data, name=one_line(name))


def refuse_file(name: str, size: int, head: bytes) -> str | None:
    """Why the file cannot be read, as far as its size and its first 1,024 bytes show."""
    if size > MAX_FILE_BYTES:
        return TOO_LARGE_FILE
    try:
        detect_format(name, head)
    except Unreadable as error:
        return str(error)
    return None


def find_files(paths: Sequence[Path], most: int = MAX_FILES) -> list[Path]:
    found: dict[Path, Path] = {}
    for path in map(Path.expanduser, paths):
        if not os.path.exists(path):
            raise SettingsError(msg("%(path)s does not exist. Check the path.", path=path))
        files = sorted(islice(filter(counts, documents_in(path)), most + 1)) if path.is_dir() else [path]
        if not (files[0].is_file() if files else unread_pictures(path)):
            raise SettingsError(
                msg("%(path)s holds no file that can be read. Use %(supported)s.", path=path, supported=SUPPORTED)
            )
        for file in files:
            found.setdefault(file.resolve(), file)
        if len(files) > most or len(found) > most:
            raise SettingsError(
                msg("There are more than %(limit)s files, the limit for one run. Choose fewer.", limit=most)
            )
    return list(found.values())


def counts(file: Path) -> bool:
    return not is_picture(file.name) or can_recognise()


def unread_pictures(folder: Path) -> list[Path]:
    """Those that `find_files` passes over for want of the `ocr` extra."""
    return sorted(filterfalse(counts, documents_in(folder)))


def documents_in(folder: Path) -> Iterator[Path]:
    """Documents of kinds that cannot be read are included, so that the run lists them with the cause."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(HIDDEN)]
        if ILLUSTRATIONS.search(Path(parent).relative_to(folder).as_posix()):
            names = [name for name in names if not is_picture(name)]
        for path in (Path(parent, name) for name in names if not name.startswith(HIDDEN)):
            if (path.suffix.lower() in ENDINGS or path.suffix.lower() in OTHER_DOCUMENTS) and path.is_file():
                yield path
