"""Answering a repeated question with the user's own finished run."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from research.flow.options import Options
from research.models import Document, Query, Status
from research.runs.configuration import Configuration, configured_workflows
from research.search.filters import LETTER
from research.search.providers import provider_names
from research.workflows.catalogue import find

ADDRESS = re.compile(r"(https?://\S+)")
# Only a space between two words, or before a number such as ".5", carries meaning.
IDLE_SPACE = re.compile(rf"(?<!{LETTER.pattern}) | (?!\.?{LETTER.pattern})")


def cache_key(
    question: str, options: Options, documents: Sequence[Document], parent: Query | None, configuration: Configuration
) -> str:
    """Empty for a run whose plan the user wants to review, since their edits decide its answer."""
    if options.review:
        return ""
    model, search = configuration.model, configuration.search
    parts = [
        normal_form(question),
        options.model_dump(mode="json"),
        sorted(document.sha256 for document in documents),
        parent and [str(parent.pk), parent.report_id],
        model.configured and [model.base_url, {role: own.model or model.model for role, own in model.roles.items()}],
        [provider_names(search), search.searxng_url],
        bool(options.workflow) and find(options.workflow, configured_workflows(), files=True).digest,
    ]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def normal_form(question: str) -> str:
    """Letter case and spacing do not matter, except for the case of an address."""
    parts = ADDRESS.split(" ".join(unicodedata.normalize("NFC", question).split()))
    return "".join(part if index % 2 else IDLE_SPACE.sub("", part.lower()) for index, part in enumerate(parts))


def find_cached(owner: User, key: str, configuration: Configuration) -> Query | None:
    since = timezone.now() - timedelta(hours=configuration.cache_hours)
    fresh_enough = Query.objects.filter(owner=owner, cache_key=key, status=Status.DONE, finished__gt=since)
    return fresh_enough.order_by("-finished").first() if key else None
