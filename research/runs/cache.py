"""Answering a repeated question with the user's own finished run."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from research.config.configuration import Configuration, configured_workflows
from research.config.tool_servers import servers_for
from research.flow.options import Options
from research.library.scopes import Scope, files_in
from research.models import Document, Query, Status
from research.reading.version import parser_version
from research.runs.earlier import legacy_of, origin_of
from research.runs.loans import withheld_from
from research.search.filters import LETTER
from research.search.providers.catalogue import provider_names
from research.workflows.catalogue import find

ADDRESS = re.compile(r"(https?://\S+)")
# Only a space between two words, or before a number such as ".5", carries meaning.
IDLE_SPACE = re.compile(rf"(?<!{LETTER.pattern}) | (?!\.?{LETTER.pattern})")
# mW is not MW, nor Mb MB.
CASED_UNIT = re.compile(r"(?<![a-z])(?:[mp](?:wh?|v|a|j|hz|pa|g|l|m|s|t)|[kmgt]b(?:ps)?)(?![a-z])", re.IGNORECASE)
TODAY = re.compile(
    r"\b(?:today|tonight|yesterday|tomorrow|now|heute|gestern|morgen|hoy|ayer|mañana|aujourd|hier|demain|oggi|ieri"
    r"|hoje|ontem|сегодня|вчера)\b|[今昨明][天日]",
    re.IGNORECASE,
)


def cache_key(query: Query, documents: Sequence[Document], configuration: Configuration) -> str:
    """Of all that shapes a report. Empty when a user's edits to the plan, or a coding agent's files, decide it."""
    options = Options.model_validate(query.options)
    workflow = find(options.workflow, configured_workflows(), files=True) if options.workflow else None
    if options.review or options.agent or (workflow and workflow.meta.agent):
        return ""
    model, search, parent = configuration.model, configuration.search, query.parent
    roles = {role: asdict(own) | {"model": own.model or model.model} for role, own in model.roles.items()}
    parts = [
        normal_form(query.question),
        query.options | {"afresh": False, "attended": False},
        sorted([document.name, document.sha256] for document in documents),
        query.scope,
        query.uses_index and contents_of(query),
        parser_version(),
        configuration.embedding.model,
        [query.follows, query.earlier_question, parent and [str(parent.pk), parent.report_id]],
        sorted(legacy_of(origin_of(parent, query.repeats), query.owner).keys),
        model.configured and [model.base_url, model.model, roles, model.context_tokens],
        [provider_names(search), search.searxng_url, sorted(configuration.reading.allow_private)],
        [server.digest for server in servers_for(query.owner, options, configuration)],
        workflow is not None and workflow.digest,
        # Yesterday's answer is none to a question about today.
        bool(options.filters.when or TODAY.search(query.question)) and query.day.isoformat(),
    ]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def contents_of(query: Query) -> list[tuple[int, str | None]]:
    """The files that the index would choose among, and whether it has each."""
    files = files_in(query.owner, Scope.model_validate(query.scope))
    return list(files.order_by("pk").values_list("pk", "entry__version"))


def normal_form(question: str) -> str:
    """Letter case and spacing do not matter, except for the case of an address or a unit."""
    text = " ".join(unicodedata.normalize("NFC", question).split())
    parts = ADDRESS.split(text)
    folded = "".join(part if index % 2 else IDLE_SPACE.sub("", part.lower()) for index, part in enumerate(parts))
    return " ".join([folded, *CASED_UNIT.findall(text)])


def find_cached(owner: User, key: str, configuration: Configuration) -> Query | None:
    since = timezone.now() - timedelta(hours=configuration.cache_hours)
    fresh_enough = Query.objects.filter(owner=owner, cache_key=key, status=Status.DONE, finished__gt=since)
    return fresh_enough.exclude(withheld_from(owner)).order_by("-finished").first() if key else None
