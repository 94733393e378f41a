"""What a rerun is compared with: the last report that differed, and all that the watch has seen."""

from research.agents.researcher.gathering import Searched, page_key
from research.agents.watcher.looking import Watched
from research.agents.watcher.memory import Memory, Search
from research.library.changes import outdated_since
from research.models import Query, Watch
from research.runs.loans import require_open
from research.runs.results import stored_report
from research.runs.stored_sources import sources_open_to


def baseline_of(watch: Watch, besides: Query | None = None) -> Query:
    return watch.with_changes().exclude(pk__in=[besides.pk] if besides else []).first() or watch.query


def watched_for(rerun: Query) -> Watched | None:
    """None for a query that is no watch's rerun."""
    if (watch := Watch.objects.filter(reruns=rerun).first()) is None:
        return None
    require_open(earlier := baseline_of(watch))
    sources = sources_open_to(earlier, rerun.owner, textless=True)
    outdated = {file.digest for file in outdated_since(earlier)}
    attached = list(rerun.documents.filter(in_library=False).values_list("name", flat=True))
    return Watched(stored_report(earlier), sources, Memory.model_validate(watch.memory), outdated, attached)


def first_memory(query: Query) -> Memory:
    asked = query.events.filter(type="search").values_list("data", flat=True)
    answers = query.steps.filter(key__startswith="search/").values_list("result", flat=True)
    hits = [hit for answer in answers for hit in Searched.model_validate_json(answer).hits]
    memory = Memory(
        searches=list(dict.fromkeys(map(Search.model_validate, asked))),
        found=sorted({page_key(hit.url) for hit in hits}) if answers else None,
    )
    memory.learn(sources_open_to(query, query.owner, textless=True).values(), query.language)
    return memory
