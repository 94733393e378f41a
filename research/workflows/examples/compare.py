"""Researches each thing by itself, and lays the findings out as a table."""

from pydantic import BaseModel, Field

from deertrail import Failure, Passage, agent, log, parallel, phase, research

META = {
    "name": "compare",
    "description": "Compares several things by the same criteria, in a table with a conclusion.",
    "phases": ["Frame", "Research", "Compare", "Conclude"],
}


class Arguments(BaseModel):
    items: list[str] = Field([], min_length=2, max_length=8, description="A thing to compare. Give 2 to 8, or none.")
    criteria: list[str] = Field([], max_length=6, description="Something to compare them by. Give up to 6, or none.")


class Frame(BaseModel):
    title: str
    items: list[str] = Field(min_length=2, max_length=8)
    criteria: list[str] = Field(min_length=1, max_length=6, description="One or two words each.")


class Cell(BaseModel):
    criterion: str
    text: str = Field(description="A few words and their passage ids. Empty if the passages do not say it.")


class Row(BaseModel):
    cells: list[Cell]


async def run(question: str, arguments: Arguments) -> str:
    with phase("Frame"):
        chosen = f"Already chosen, to be kept: {arguments.model_dump_json(exclude_defaults=True)}"
        frame = await agent(f"Name the things to compare, the criteria and a title for: {question}\n{chosen}", Frame)
        items, criteria = arguments.items or frame.items, arguments.criteria or frame.criteria
        log(f"Comparing {', '.join(items)} by {', '.join(criteria)}")

    with phase("Research"):
        topics = [" ".join([item, *criteria]) for item in items]
        passages = await research(topics)

    with phase("Compare"):
        # A thing's own passages come first, since the last are left out when room is short.
        ordered = [sorted(passages, key=lambda passage: topic not in passage.topics)[:20] for topic in topics]
        rows = await parallel(fill_row(item, criteria, own) for item, own in zip(items, ordered, strict=True))
        lines = [line(["", *criteria]), line(["---"] * (len(criteria) + 1))]
        for item, row in zip(items, rows, strict=True):
            lines.append(line([item, *(["?"] * len(criteria) if isinstance(row, Failure) else row)]))
        table = "\n".join(lines)

    with phase("Conclude"):
        task = f"Answer in one paragraph, then list up to four deciding differences. No heading or table.\n{question}"
        conclusion = await agent(f"{task}\n\n{table}", passages=passages)

    return f"# {frame.title}\n\n{conclusion}\n\n## {' · '.join(items)}\n\n{table}"


async def fill_row(item: str, criteria: list[str], passages: list[Passage]) -> list[str]:
    row = await agent(f"Give one cell about {item} for each of these criteria: {criteria}", Row, passages=passages)
    texts = {cell.criterion.strip().casefold(): cell.text.strip() for cell in row.cells}
    return [texts.get(criterion.strip().casefold()) or "—" for criterion in criteria]


def line(cells: list[str]) -> str:
    return "| " + " | ".join(" ".join(cell.replace("|", "/").split()) for cell in cells) + " |"
