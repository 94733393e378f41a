"""Stores the settings that an administrator saves, with the secret ones encrypted."""

import base64
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import connection, transaction
from django.utils.crypto import salted_hmac

from research.models import Setting

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet

# Where an address can hold a secret: before the host, and after a question mark.
SECRET_PART = re.compile(r"(?<=//).+(?=@)|(?<=\?).+")


def read_saved() -> tuple[dict[str, str], set[str]]:
    """The values, and the names of those that no key of this installation opens."""
    values, lost = {}, set()
    for row in Setting.objects.exclude(value=""):
        if value := decrypted(row.value) if row.encrypted else row.value:
            values[row.name] = value
        else:
            lost.add(row.name)
    return values, lost


@transaction.atomic
def write_saved(values: Mapping[str, str]) -> None:
    """An empty value removes its setting."""
    Setting.objects.filter(name__in=values).delete()
    Setting.objects.bulk_create(Setting(**fields) for fields in as_rows(values))


def as_rows(values: Mapping[str, str]) -> Iterator[dict[str, object]]:
    for name, value in values.items():
        if value:
            secret = name.endswith(("_KEY", "_SECRET")) or bool(SECRET_PART.search(value))
            stored = cipher().encrypt(value.encode()).decode() if secret else value
            yield {"name": name, "value": stored, "encrypted": secret}


def decrypted(stored: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return cipher().decrypt(stored.encode()).decode()
    except InvalidToken:
        return ""


def cipher() -> "MultiFernet":
    """The first key encrypts, and any of them decrypts."""
    from cryptography.fernet import Fernet, MultiFernet

    keys = filter(None, [settings.RESEARCH.get("RESEARCH_ENCRYPTION_KEY"), installation_key()])
    digests = (salted_hmac("saved settings", "", key, algorithm="sha256").digest() for key in keys)
    return MultiFernet([Fernet(base64.urlsafe_b64encode(digest)) for digest in digests])


def installation_key() -> str:
    # From the file, since `restore` replaces it, and the database, under processes that have started.
    if connection.vendor == "sqlite":
        with suppress(FileNotFoundError):
            return str((settings.DATA_DIR / "secret-key").read_text().strip() or settings.SECRET_KEY)
    return str(settings.SECRET_KEY)
