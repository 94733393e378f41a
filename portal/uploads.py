"""How uploads are taken in."""

from tempfile import TemporaryFile
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler, MemoryFileUploadHandler
from django.http.multipartparser import MultiPartParser

# Stands for "/" while Django parses, which would cut a name there. It is not printable, so no name holds it.
SEPARATOR = "\x1f"


class FileWithPath(UploadedFile):
    """Its name is only ever a label: nothing is written under it."""

    name: str | None = None


class PathParser(MultiPartParser):
    def sanitize_file_name(self, file_name: str) -> str | None:
        """A path within a folder is kept. Of any other, such as "/home/me/a.txt", only the file's own name is."""
        sanitize = super().sanitize_file_name
        parts = [sanitize(part) or "" for part in file_name.split("/")]
        return SEPARATOR.join(parts)[-255:] if all(parts) and ":" not in parts[0] else parts[-1]


class PathKeepingHandler(FileUploadHandler):
    """Django drops the folders in a file's name, and they tell `alder/terms.txt` from `birch/terms.txt`."""

    def handle_raw_input(self, input_data: Any, meta: Any, length: int, boundary: Any, encoding: Any = None) -> Any:
        handlers = [MemoryFileUploadHandler(self.request), NamelessFileHandler(self.request)]
        fields, files = PathParser(meta, input_data, handlers, encoding).parse()
        for _, listed in files.lists():
            listed[:] = [
                FileWithPath(file.file, str(file.name).replace(SEPARATOR, "/"), file.content_type, file.size)
                for file in listed
            ]
        return fields, files


class NamelessFileHandler(FileUploadHandler):
    """Uploads wait in files that have no name, so that none outlives a process that is killed."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.file = TemporaryFile()  # noqa: SIM115  Django closes it with the request.

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size, self.charset)
