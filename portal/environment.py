"""The environment and `.env`, read once for `portal.settings`."""

import os
import secrets
from pathlib import Path
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured
from dotenv import dotenv_values
from filelock import FileLock
from tzlocal import get_localzone_name


def env_file() -> Path:
    return Path(os.environ.get("PORTAL_ENV_FILE", ".env")).absolute()


def read_environment() -> dict[str, str]:
    """The real environment beats the file. An empty value counts as unset."""
    file = env_file()
    values = {**(read_file(file) if file.is_file() else {}), **os.environ}
    return {name: value.strip() for name, value in values.items() if value and value.strip()}


def read_file(file: Path) -> dict[str, str | None]:
    import chardet

    return dotenv_values(file, encoding=chardet.detect(file.read_bytes())["encoding"], interpolate=False)


def one_of(values: dict[str, str], name: str, *choices: str) -> str:
    """The first choice is the default."""
    value = values.get(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} is {values[name]!r}. Set it to one of: {', '.join(choices)}.")
    return value


def open_data_folder(folder: Path) -> str:
    """Creates the folder on first use, and returns its secret key."""
    file = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "secret-key.lock"):
            if not (file.exists() and file.stat().st_size):
                file.touch(mode=0o600)
                file.write_text(secrets.token_urlsafe(50))
            return file.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be used: {error.strerror}. Set PORTAL_DATA_DIR to a folder you can write."
        ) from error


def outgoing_proxy(values: dict[str, str]) -> dict[str, str]:
    """HTTPS_PROXY and NO_PROXY, under whichever of the usual spellings they were given."""

    def first(*names: str) -> str:
        return next((values[form] for name in names for form in (name, name.lower()) if form in values), "")

    proxy = first("HTTPS_PROXY", "HTTP_PROXY")
    if not proxy:
        return {}
    return {"HTTPS_PROXY": proxy if "://" in proxy else f"http://{proxy}", "NO_PROXY": first("NO_PROXY")}


def system_zone() -> str:
    try:
        return ZoneInfo(get_localzone_name() or "UTC").key
    except (LookupError, ValueError):
        # The system's own settings contradict each other, or name no zone.
        return "UTC"
