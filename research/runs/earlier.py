"""What a follow-up may take from the report before it, as things stand when it runs."""

from dataclasses import dataclass, field

from django.contrib.auth.models import User

from research.evidence.sources import digest_in
from research.flow.task import Earlier
from research.library.changes import NOT_LENT, outdated_since
from research.messages import msg, series
from research.models import Collection, Query
from research.report.report import Report, sentences_in
from research.runs.loans import Lender, borrow, denied_to, may_follow
from research.runs.results import stored_report
from research.runs.stored_sources import sources_open_to

LONGEST_CHAIN = 20


@dataclass
class Legacy:
    """The sources that a report can hand on to one user: those that it cites and, to its owner, other pages too."""

    keys: set[str] = field(default_factory=set)
    # For those that are someone else's, the query or collection through which the user has them.
    lenders: dict[str, Lender] = field(default_factory=dict)
    # Why some are missing.
    changes: list[str] = field(default_factory=list)
    whole: bool = True


def origin_of(parent: Query | None, repeats: Query | None) -> Query | None:
    """Once the parent is gone, a follow-up that is run again starts from the sources that it cited itself."""
    return parent or (repeats if repeats and repeats.follows else None)


def legacy_of(origin: Query | None, user: User) -> Legacy:
    legacy = Legacy()
    if origin is None or not origin.report_id or not may_follow(user, origin):
        return legacy
    lent = origin.loans.select_related("lender", "collection")
    loans = {loan.source: loan.lender for loan in lent if not loan.collection}
    barred = set(denied_to(user).filter(query=origin).exclude(collection=None).values_list("source", flat=True))
    shared = {loan.source: loan.collection for loan in lent if loan.collection and loan.source not in barred}
    holders = {origin, *filter(None, loans.values())}
    outdated = {holder: {file.digest for file in outdated_since(holder)} for holder in holders}
    allowed = {holder for holder in holders if may_follow(user, holder)}
    used = {file.digest for file in origin.documents.only("sha256")}
    # A calculation does not say which files it drew on, so it needs them all.
    intact = used.isdisjoint(outdated[origin]) and allowed.issuperset(loans.values()) and not barred
    kept, removed = origin.sources.filter(content__isnull=False), []
    if origin.owner_id != user.pk:
        kept = kept.filter(key__in=list(stored_report(origin).numbers()))
    for key, kind, title in kept.values_list("key", "kind", "title"):
        holder = loans.get(key, origin)
        if kind == "page" or (kind == "calculation" and not (used or lent)):
            legacy.keys.add(key)
        elif key in barred or holder is None or holder not in allowed:
            legacy.whole, legacy.changes = False, [NOT_LENT]
        elif digest_in(key) in outdated[holder] or (kind == "calculation" and not intact):
            legacy.whole = False
            removed += [title] if kind == "file" and holder.owner_id != user.pk else []
        else:
            legacy.keys.add(key)
            # What was worked out from borrowed files is their owner's too.
            lender = next(filter(None, loans.values()), holder) if kind == "calculation" else holder
            if lender.owner_id != user.pk:
                legacy.lenders[key] = lender
    if removed:
        pattern = msg("Replaced or removed by their owner, and so not used: %(names)s.", names=series(removed, ", "))
        legacy.changes = [*legacy.changes, pattern]
    legacy.whole &= intact
    legacy.lenders |= shared
    return legacy


def earlier_question(query: Query) -> str:
    """Empty when it was another's question about their files, and the user can no longer open it."""
    parent = query.parent
    return query.earlier_question or (parent.question if parent and may_follow(query.owner, parent) else "")


def questions_before(query: Query) -> list[str]:
    """Those before the one that it follows, as far as its owner may see them and their words may go as far."""
    found: list[str] = []
    link = query.parent
    while link and link.follows and len(found) < LONGEST_CHAIN and may_follow(query.owner, link):
        is_kept_back = link.follows == Query.Follows.FILES and query.follows != Query.Follows.FILES
        is_open = link.owner_id == query.owner_id or bool(link.parent and may_follow(query.owner, link.parent))
        if is_kept_back or not is_open:
            break
        found.insert(0, earlier_question(link))
        link = link.parent
    return found


def stays_with_servers(query: Query) -> bool:
    """Whether it goes only to MCP servers, which have all been asked the question before it."""
    servers, before = query.options.get("servers"), query.parent.options.get("servers") if query.parent else None
    return bool(servers and before and not query.options.get("web") and set(servers) <= set(before))


def earlier_report(query: Query, *, with_sources: bool) -> tuple[Earlier | None, list[str]]:
    """With what to tell the user. Taking someone else's sources is noted as a loan."""
    if not query.follows:
        return None, []
    earlier = Earlier(question=earlier_question(query), private=query.follows == Query.Follows.FILES)
    if stays_with_servers(query):
        earlier.private = False
    else:
        earlier.before = questions_before(query)
    if not with_sources:
        return earlier, []
    origin = origin_of(query.parent, query.repeats)
    legacy, own = legacy_of(origin, query.owner), {file.digest for file in query.documents.only("sha256")}
    taken = {key for key in legacy.keys if digest_in(key) not in own}
    # The earlier summary may tell of any collection that it drew on.
    borrow(query, {key: one for key, one in legacy.lenders.items() if key in taken or isinstance(one, Collection)})
    if origin and legacy.keys:
        earlier.sources = list(sources_open_to(origin, query.owner, key__in=taken).values())
    if origin and origin == query.parent and origin.report and may_follow(query.owner, origin):
        earlier.summary = summary_of(stored_report(origin), legacy)
        held_files = origin.documents.exists() or origin.loans.exists() or origin.sources.filter(kind="tool").exists()
        earlier.private_summary = held_files or origin.follows == Query.Follows.FILES
    elif not query.parent or not may_follow(query.owner, query.parent):
        gone = msg("The report that this follows was deleted or is no longer shared with you.")
        return earlier, [gone, *legacy.changes]
    return earlier, legacy.changes


def summary_of(report: Report, legacy: Legacy) -> str:
    return " ".join(
        sentence.text
        for sentence in sentences_in(report.summary)
        if sentence.verdict != "unsupported"
        and (legacy.whole or (sentence.citations and all(one.source in legacy.keys for one in sentence.citations)))
    )
