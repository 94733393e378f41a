"""tests/cluster/ fills a real disk, which needs root."""

import errno
import tempfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client, RequestFactory


def test_an_upload_with_no_room_on_the_disk_is_told_so(user, settings, monkeypatch):
    def no_room(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    monkeypatch.setattr("portal.uploads.TemporaryFile", no_room)
    client = Client(raise_request_exception=False)
    client.force_login(user)
    response = client.post("/", {"question": "Why?", "files": SimpleUploadedFile("notes.txt", b"A note.")})
    assert (response.status_code, "disk is full" in response.text) == (507, True)


def test_an_upload_has_no_file_that_a_kill_could_leave(settings, monkeypatch, tmp_path):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    request = RequestFactory().post("/", {"files": SimpleUploadedFile("notes.txt", b"A note.")})
    assert request.FILES["files"].read() == b"A note."
    assert list(tmp_path.iterdir()) == []
