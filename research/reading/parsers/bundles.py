"""Files that hold files: a ZIP, or a mail with its attachments. Each is read as one text, with its members' places."""

import io
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import TypeVar

from research.messages import msg, series
from research.reading.formats import (
    HIDDEN,
    LOCKED,
    TOO_LARGE_FILE,
    Format,
    can_recognise,
    detect_format,
    is_picture,
    unrecognised,
)
from research.reading.parsers.failures import as_unreadable
from research.reading.parsers.mail import Mail
from research.reading.parsers.office import MAX_UNPACKED_BYTES, TOO_LARGE, is_archive
from research.reading.tables.packing import Room
from research.reading.text import one_line
from research.reading.types import MAX_FILE_BYTES, MAX_FILES, Content, Place, Unreadable

MAX_DEPTH = 3
# Of CPU time. Later members are named as unread, before the limit for the whole file would cost the earlier ones too.
MAX_SECONDS = 80
SYSTEM_FILES = {"thumbs.db", "desktop.ini"}
# macOS and Chinese Windows write names in their own charsets without saying so.
NAME_CHARSETS = ("utf-8", "gb2312")

Member = TypeVar("Member")
Parse = Callable[[Format, bytes, str, str, str], Content]
Members = list[tuple[str, Callable[[], bytes]]]


def is_bundle(kind: Format, data: bytes) -> bool:
    return kind == "mail" or (kind == "office" and is_archive(data))


class Bundle:
    """The limits count for all levels together."""

    def __init__(self, name: str, parse: Parse) -> None:
        self.name, self.parse = name, parse
        self.content = Content(title="", text="")
        self.parts: list[str] = []
        self.length = self.files = self.unpacked = 0
        self.room = Room()
        self.deadline = time.thread_time() + MAX_SECONDS

    def read(self, kind: Format, data: bytes) -> Content:
        self.open(kind, data, "", 1)
        if not self.parts:
            raise Unreadable(series([msg("It holds no file that can be read."), *self.content.warnings[:5]]))
        self.content.text = "\n".join(self.parts)
        return self.content

    def open(self, kind: Format, data: bytes, path: str, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable(msg("Archives and mails are opened only %(limit)s levels deep.", limit=MAX_DEPTH))
        if kind == "mail":
            mail = Mail(data)
            letter, members = mail.letter(self.full_name(path)), mail.attachments()
            members = self.readable(members, path)
            self.count(len(members), 0)
            self.add(letter, path)
            if not path:
                self.content.title, self.content.authors = letter.title, letter.authors
                self.content.published = letter.published
        else:
            members = self.unzipped(data, path)
        for name, load in members:
            member = f"{path}/{one_line(name)}" if path else one_line(name)
            try:
                with as_unreadable():
                    self.add_member(member, load, depth)
            except Unreadable as error:
                self.content.warnings.append(
                    msg("%(name)s was not read. %(cause)s", name=self.full_name(member), cause=error)
                )

    def full_name(self, member: str) -> str:
        return f"{self.name}/{member}" if member else self.name

    def count(self, files: int, size: int) -> None:
        if self.files + files > MAX_FILES:
            raise Unreadable(msg("It holds more than the limit of %(limit)s files. Split it.", limit=MAX_FILES))
        if self.unpacked + size > MAX_UNPACKED_BYTES:
            raise Unreadable(TOO_LARGE)
        self.files, self.unpacked = self.files + files, self.unpacked + size

    def readable(self, members: list[tuple[str, Member]], path: str) -> list[tuple[str, Member]]:
        """Without the `ocr` extra, pictures do not count, and one line names them all."""
        if can_recognise() or not (pictures := [name for name, _ in members if is_picture(name)]):
            return members
        self.content.warnings.append(unrecognised(self.full_name(path), pictures))
        return [member for member in members if not is_picture(member[0])]

    def unzipped(self, data: bytes, path: str) -> Members:
        archive = open_zip(data)
        entries = sorted(filter(is_document, archive.infolist()), key=lambda entry: entry.filename.casefold())
        named = self.readable([(entry.filename.replace("\\", "/"), entry) for entry in entries], path)
        self.count(len(named), sum(entry.file_size for _, entry in named if entry.file_size <= MAX_FILE_BYTES))
        return [(name, partial(unzip, archive, entry)) for name, entry in named]

    def add_member(self, member: str, load: Callable[[], bytes], depth: int) -> None:
        if time.thread_time() > self.deadline:
            raise Unreadable(msg("The files before it took all the time allowed. Give it on its own."))
        data = load()
        kind = detect_format(member, data)
        if is_bundle(kind, data):
            self.open(kind, data, member, depth + 1)
        else:
            self.add(self.parse(kind, data, self.full_name(member), "", ""), member)

    def add(self, content: Content, member: str) -> None:
        heading = f"# File: {member}\n" if member else ""
        start = self.length + len(heading)
        pages = [
            Place(
                start=offset,
                page=page,
                printed_page=content.printed_number(page),
                recognised=page in content.recognised_pages,
            )
            for page, offset in enumerate(content.page_starts, 1)
        ]
        self.content.places.append(Place(start=self.length, member=member))
        self.content.places += [
            place.model_copy(update={"start": start + place.start, "member": member})
            for place in pages or content.places
        ]
        self.parts.append(heading + content.text)
        self.length = start + len(content.text) + 1
        self.content.warnings += content.warnings
        self.content.tables += map(self.room.fit, content.tables)


def open_zip(data: bytes) -> zipfile.ZipFile:
    for charset in NAME_CHARSETS:
        with suppress(UnicodeDecodeError):
            return zipfile.ZipFile(io.BytesIO(data), metadata_encoding=charset)
    return zipfile.ZipFile(io.BytesIO(data))


def is_document(entry: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    is_hidden = any(part.startswith(HIDDEN) and part != ".." for part in path.parts)
    return not (entry.filename.endswith(("/", "\\")) or is_hidden or path.name.lower() in SYSTEM_FILES)


def unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.file_size > MAX_FILE_BYTES:
        raise Unreadable(TOO_LARGE_FILE)
    if entry.flag_bits & 1:
        raise Unreadable(LOCKED)
    try:
        # No more than the size that was stated and counted.
        return archive.open(entry).read(entry.file_size)
    except NotImplementedError as error:
        raise Unreadable(msg("It is packed by a method that cannot be read. Give it on its own.")) from error
