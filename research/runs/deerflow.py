"""Brings Go DeerFlow's saved runs into a user's history."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from research import models
from research.errors import SettingsError
from research.evidence.report import Report
from research.flow.options import Options
from research.publishing.markdown import render_markdown
from research.runs import quotas
from research.runs.deerflow_folder import Saved, read_folder
from research.runs.deerflow_report import convert
from research.runs.publish import add_version

FILES = ("metadata.json", "logs.json", "report.html")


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


def import_folder(owner: User, folder: Path) -> bool:
    """False if it was imported before. A folder that is broken raises `ResearchError`, and nothing of it is stored."""
    saved = read_folder(folder)
    identity = json.dumps([saved.question, saved.time.isoformat(), saved.name])
    key = f"deerflow:{hashlib.sha256(identity.encode()).hexdigest()}"
    # Worded like the unique index, or SQLite would read the whole history for each folder.
    earlier = owner.queries.exclude(idempotency_key="").filter(idempotency_key=key)
    if earlier.exists():
        return False
    report, html = convert(saved.html, saved.question, saved.time.date())
    version = models.Report(
        title=report.title,
        data=report.model_dump(mode="json"),
        markdown=render_markdown(report),
        html=html,
        note="Imported from Go DeerFlow",
        created=saved.time,
    )
    with transaction.atomic():
        quotas.lock_user(owner.pk)
        if earlier.exists():
            return False
        add_version(store_run(owner, key, saved, report), version)
    return True


def store_run(owner: User, key: str, saved: Saved, report: Report) -> models.Query:
    events: list[tuple[str, dict[str, Any]]] = [
        ("workflow:start", {"question": saved.question}),
        *(("log", {"message": message}) for message in saved.logs),
        ("workflow:end", {"durationMs": 0, "status": models.Status.DONE}),
    ]
    query = models.Query.objects.create(
        owner=owner,
        question=saved.question,
        options=Options(web=True).model_dump(mode="json") | {"deerflow_folder": saved.name},
        language=report.language,
        status=models.Status.DONE,
        sequence=len(events),
        idempotency_key=key,
        created=saved.time,
        finished=saved.time,
    )
    models.Event.objects.bulk_create(
        models.Event(query=query, sequence=sequence, type=type, data=data, created=saved.time)
        for sequence, (type, data) in enumerate(events, 1)
    )
    if saved.podcast:
        models.Podcast.objects.create(query=query, created=saved.time, **saved.podcast.model_dump())
    return query
