"""Sees that the writers are given all that the ladder read for them, in portions that fit their window."""

from dataclasses import replace

from research.agents.common.dossier import Dossier
from research.agents.common.drafts import Draft, Part
from research.agents.common.prompting import room_for, size_of
from research.agents.reporter.answering import listed
from research.agents.researcher.sweep import windows_of
from research.evidence.retrieval.ranking import Index
from research.evidence.sources import Passage
from research.flow.run import Run
from research.flow.sources import Sources
from research.messages import msg
from research.report.phrases import phrase

# Enough for a sentence or two on each file, however short the report was to be.
WORDS_A_FILE = 45
# To write, check and mend, with as many again left for the sweep.
CALLS_A_WRITER = 6
# Of the run's tokens, for the passages in the writers' prompts.
WRITERS_SHARE = 0.25


def needs_one_writer(run: Run, dossier: Dossier) -> bool:
    """The files are too long to pay for again with every section."""
    return size_of(dossier.whole) * (run.depth.steps + 1) > run.depth.repeated_tokens


async def with_documents(run: Run, dossier: Dossier, parts: list[Part]) -> list[Part]:
    """A section with too much for one writer becomes several under one heading."""
    if not (dossier.documents and parts):
        return parts
    if dossier.whole:
        # They come first and alike in every prompt, so that servers can cache them.
        for part in parts:
            part.passages = list(dict.fromkeys([*dossier.whole, *part.passages]))
            part.words = max(part.words, WORDS_A_FILE * len(dossier.documents) // len(parts))
        return parts
    place_left_over(parts, dossier.kept, run.language)
    ceilings = run.budget.ceilings
    tokens = int(ceilings.tokens * WRITERS_SHARE)
    room = min(await room_for(run, "reporter"), tokens // 2)
    writers = min(ceilings.calls // CALLS_A_WRITER, tokens // room)
    total = sum(len(part.passages) for part in parts) or 1
    portioned = []
    for part in parts:
        portions = portions_of(run.sources, part.passages, room, max(2, writers * len(part.passages) // total))
        for number, passages in enumerate(portions):
            files = len({passage.source for passage in passages if passage.in_file})
            words = max(part.words // len(portions), WORDS_A_FILE * max(files, 2))
            portioned.append(
                replace(part, id=part.id + "+" * number, passages=passages, words=words, blocks=[], missing=[])
            )
    return portioned


def tell_of_surplus(run: Run, dossier: Dossier, draft: Draft) -> None:
    """A list must not pass for complete when the reader kept more than the writers can take."""
    shown = {passage for part in draft.parts for passage in part.passages}
    if surplus := [passage for passage in dossier.kept if passage not in shown]:
        values = {"left": len(surplus), "kept": len(dossier.kept)}
        run.progress.notice(
            msg("The writers had no room for %(left)s of the %(kept)s passages that the reader kept.", **values)
        )
        files = sorted(run.sources[passage.source].title for passage in surplus)
        draft.gaps.append(phrase(run.language, "gap_more_files", files=listed(files)))


def place_left_over(parts: list[Part], kept: list[Passage], language: str) -> None:
    """What the outline gave to no section goes to the one whose words it matches best."""
    placed = {passage for part in parts for passage in part.passages}
    index = Index([passage for passage in kept if passage not in placed], language)
    scores = [{passage: score for score, passage in index.rank(f"{part.heading} {part.covers}")} for part in parts]
    for passage in index.passages:
        parts[max(range(len(parts)), key=lambda place: scores[place].get(passage, 0))].passages.append(passage)


def portions_of(sources: Sources, passages: list[Passage], room: int, most: int) -> list[list[Passage]]:
    """A file stays with one writer where it can. If a reader kept more than `most` writers can take, the last go."""
    by_source: dict[str, list[Passage]] = {}
    left = int(room * most * 0.9)
    for passage in passages:
        if (left := left - size_of([passage])) < 0:
            break
        by_source.setdefault(passage.source, []).append(passage)
    groups = [whole if size_of(whole := sources.with_units(own)) <= room else own for own in by_source.values()]
    portions = list(windows_of(groups, room, calls=1))
    if len(portions) > most:
        portions = list(windows_of(list(by_source.values()), room, calls=1))
    return portions or [passages]
