"""How close in meaning each file's passages are to each column, with what the files can tell of one another."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from research.evidence.retrieval.ranking import Likeness

if TYPE_CHECKING:
    from research.flow.meaning import Meaning

# From this many files on, their best passages together show how such files put the matter.
FEWEST_FILES, BEST_OF_EACH = 4, 2


async def likeness_by_file(meaning: "Meaning", questions: Sequence[str]) -> dict[str, list[Likeness]]:
    """For each file that is searched by meaning, a likeness for each question."""
    files = [(source.key, passages) for source, passages in meaning.files] if await meaning.index() else []
    asked = [await meaning.of_query(question) for question in questions] if files else []
    if not asked or any(vector is None for vector in asked):
        return {}
    import numpy

    from research.flow.meaning import wording

    queries = numpy.array(asked, numpy.float32)
    vectors = [numpy.array([meaning.vectors[wording(one)] for one in own], numpy.float32) for _, own in files]
    if len(files) >= FEWEST_FILES:
        # What all passages share, such as being a contract, tells none from another.
        mean = numpy.concatenate(vectors).mean(0)
        vectors = [(own - mean) / numpy.linalg.norm(own - mean, axis=1, keepdims=True).clip(1e-6) for own in vectors]
        bests = [own[numpy.argsort(-queries @ own.T)[:, :BEST_OF_EACH]].mean(1) for own in vectors]
        queries = queries + numpy.mean(bests, 0)
    return {
        key: [dict(zip(passages, row, strict=True)) for row in (queries @ own.T).tolist()]
        for (key, passages), own in zip(files, vectors, strict=True)
    }
