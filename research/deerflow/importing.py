"""Brings Go DeerFlow's saved runs into a user's history."""

import hashlib
import json
import os
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from research import models
from research.deerflow.folder import Saved, read_folder
from research.deerflow.report import Converted, convert
from research.errors import ResearchError, SettingsError
from research.flow.options import Options
from research.messages import msg
from research.runs.publish import add_version
from research.usage import quotas

FILES = ("metadata.json", "logs.json", "report.html")
BATCH = 100


def folders_in(data: Path) -> list[Path]:
    """`data` may also be DeerFlow's own folder, or the folder of one run."""
    if not data.is_dir():
        raise SettingsError(f"{data} is not a folder. Give DeerFlow's data folder.")
    if is_run(data):
        return [data]
    try:
        folders = sorted(path for path in data.iterdir() if path.is_dir() and not path.name.startswith("__MACOSX"))
    except OSError as error:
        raise SettingsError(f"{data} cannot be opened: {error.strerror}.") from error
    if any(map(is_run, folders)):
        return folders
    if data / "data" in folders:
        return folders_in(data / "data")
    raise SettingsError(f"No folder in {data} has a metadata.json. Give DeerFlow's data folder.")


def is_run(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in FILES)


def import_folders(owner: User, folders: list[Path]) -> Iterator[tuple[Path, bool | ResearchError]]:
    """Each folder with True if it is new, False if it was imported before, or why nothing of it could be stored."""
    with converters(len(folders)) as pool:
        for start in range(0, len(folders), BATCH):
            converting = []
            for folder in folders[start : start + BATCH]:
                try:
                    saved = read_folder(folder)
                except ResearchError as error:
                    yield folder, error
                    continue
                if is_imported(owner, saved):
                    yield folder, False
                else:
                    converting.append(
                        (folder, saved, pool.submit(convert, saved.html, saved.question, saved.time.date()))
                    )
            for folder, saved, converted in converting:
                try:
                    yield folder, store(owner, saved, converted.result())
                except ResearchError as error:
                    yield folder, error


def converters(folders: int) -> Executor:
    """Converting reports is most of the work. For a few, starting processes would take longer than it saves."""
    if folders <= BATCH:
        return ThreadPoolExecutor(1)
    return ProcessPoolExecutor(min(4, os.cpu_count() or 1), get_context("spawn"))


def key_of(saved: Saved) -> str:
    identity = json.dumps([saved.question, saved.time.isoformat(), saved.name])
    return f"deerflow:{hashlib.sha256(identity.encode()).hexdigest()}"


def is_imported(owner: User, saved: Saved) -> bool:
    return models.RequestKey.objects.filter(owner=owner, key=key_of(saved)).exists()


@transaction.atomic
def store(owner: User, saved: Saved, report: Converted) -> bool:
    quotas.lock_user(owner.pk)
    if is_imported(owner, saved):
        return False
    version = models.Report(**report._asdict(), note=msg("Imported from Go DeerFlow"), created=saved.time)
    add_version(store_run(owner, saved, report.data["language"]), version)
    return True


def store_run(owner: User, saved: Saved, language: str) -> models.Query:
    events: list[tuple[str, dict[str, Any]]] = [
        ("workflow:start", {"question": saved.question}),
        *(("log", {"message": message}) for message in saved.logs),
        ("workflow:end", {"durationMs": 0, "status": models.Status.DONE}),
    ]
    query = models.Query.objects.create(
        owner=owner,
        question=saved.question,
        options=Options(web=True).model_dump(mode="json") | {"deerflow_folder": saved.name},
        language=language,
        status=models.Status.DONE,
        sequence=len(events),
        created=saved.time,
        day=saved.time.date(),
        finished=saved.time,
    )
    models.RequestKey.objects.create(owner=owner, key=key_of(saved), query=query)
    models.Event.objects.bulk_create(
        models.Event(query=query, sequence=sequence, type=type, data=data, created=saved.time)
        for sequence, (type, data) in enumerate(events, 1)
    )
    if saved.podcast:
        models.Podcast.objects.create(query=query, created=saved.time, **saved.podcast.model_dump())
    return query
