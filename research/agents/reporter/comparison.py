"""A comparison's table. Code lays it out, so every item meets every criterion: with a citation, or as not found."""

from pydantic import BaseModel

from research.agents.common.dossier import Dossier, interleave
from research.agents.common.drafts import Part
from research.agents.common.prompting import Shelf, prompt
from research.agents.critic.patching import as_cell, check_and_patch
from research.agents.researcher.reader import best_passages, has_reader
from research.citing.citations import parse_blocks, says_nothing
from research.evidence.retrieval.ranking import rank
from research.evidence.sources import Passage
from research.flow.calls import Request, Tolerate
from research.flow.parallel import parallel, results
from research.flow.run import Run
from research.llm.types import UnusableReply
from research.messages import msg
from research.reading.text import one_line
from research.report.blocks import claims_in
from research.report.phrases import phrase
from research.report.report import Block, Grid, Sentence

PASSAGES_A_CELL = 2
# A row sees what this many steps may keep: an item is often researched in several, such as its features and its price.
STEPS_A_ROW = 3


class Cell(BaseModel):
    criterion: str
    text: str


class Row(BaseModel):
    cells: list[Cell]


async def write_table(run: Run, dossier: Dossier, part: Part, tolerate: Tolerate = "nothing") -> list[Block]:
    """Written again after more research, it asks only about the cells that were not found."""
    plan = dossier.plan
    blank = [[label(item), *(label(phrase(run.language, "not_found")) for _ in plan.criteria)] for item in plan.items]
    earlier = next((block.rows for block in part.blocks if isinstance(block, Grid)), blank)
    filled = results(
        await parallel(fill_row(run, dossier, row, number, tolerate) for number, row in enumerate(earlier))
    )
    if part.blocks and [row for row, _ in filled] == earlier:
        return part.blocks
    shelf = Shelf(run, interleave([passages for _, passages in filled]))
    table = Grid(head=[phrase(run.language, "compared"), *plan.criteria], rows=[row for row, _ in filled])
    return await check_and_patch(run, "write/table", part, shelf, [table])


async def fill_row(
    run: Run, dossier: Dossier, row: list[Sentence], number: int, tolerate: Tolerate
) -> tuple[list[Sentence], list[Passage]]:
    item, cells = row[0].text, dict(zip(dossier.plan.criteria, row[1:], strict=True))
    criteria = [criterion for criterion, cell in cells.items() if cell.label]
    if not criteria:
        return row, []
    # What the readers kept comes first, since the criteria's words may not be the sources' words, or language.
    kept = [passage for _, passage in rank(item, [*dossier.calculated(run.sources), *dossier.passages()], run.language)]
    about = interleave([f.passages for f in dossier.findings if item.casefold() in f.step.title.casefold()])
    most = run.depth.passages * (STEPS_A_ROW if has_reader(run) else 1)
    found = [await best_passages(run, [f"{item} {name}"], dossier.sources(), PASSAGES_A_CELL) for name in criteria]
    shelf = Shelf(run, interleave([about[:most], kept[:most], *found]))
    asked = prompt(run, "row", shelf, item=item, criteria=criteria)
    try:
        reply = await run.calls.decide(
            Request(f"write/table/{number}", "reporter", asked, 100 + 120 * len(criteria), tolerate=tolerate), Row
        )
    except UnusableReply as problem:
        run.progress.fall_short(
            "short_step",
            msg("The model could not fill the table's row for %(item)s. %(cause)s", item=item, cause=problem),
            title=item,
        )
        return row, []
    by_name = {one_line(cell.criterion).casefold(): cell.text for cell in reply.cells}
    in_order = [cell.text for cell in reply.cells] if len(reply.cells) == len(criteria) else [""] * len(criteria)
    for criterion, fallback in zip(criteria, in_order, strict=True):
        text = one_line(by_name.get(criterion.casefold(), fallback))
        sentences = claims_in(parse_blocks(text, shelf.by_id, run.language))
        if sentences and not says_nothing(sentences[0].text):
            (cells[criterion],) = as_cell(sentences, Sentence(text="", context=f"{item}, {criterion}"))
    return [row[0], *cells.values()], list(shelf.by_id.values())


def label(text: str) -> Sentence:
    return Sentence(text=text, label=True)
