"""Writes a post whose sections are each drafted and then edited, side by side."""

from pydantic import BaseModel, Field

from deertrail import Failure, agent, phase, pipeline, plan, research

META = {
    "name": "blog",
    "description": "Writes a cited blog post: an outline, then a draft and an edit of each section.",
    "phases": ["Research", "Outline", "Draft and edit", "Open"],
}


class Arguments(BaseModel):
    audience: str = Field("curious readers", max_length=200, description="Whom the post is for.")
    words: int = Field(800, ge=200, le=3000, description="About how long it is.")


class Section(BaseModel):
    heading: str
    passages: list[str] = Field(description="The ids of the passages that it rests on, such as p3.")


class Outline(BaseModel):
    title: str
    sections: list[Section] = Field(min_length=1, max_length=6)


async def run(question: str, arguments: Arguments) -> str:
    with phase("Research"):
        passages = await research(await plan() or [question])

    post = f"a blog post for {arguments.audience} on: {question}"
    with phase("Outline"):
        outline = await agent(f"Outline, without introduction or conclusion, {post}", Outline, passages=passages)

    words = arguments.words // (len(outline.sections) + 1)
    headings = "; ".join(section.heading for section in outline.sections)

    async def ask(task: str, section: Section) -> str:
        own = [passage for passage in passages if passage.id in section.passages] or passages
        return await agent(task, passages=own, max_tokens=words * 4 + 200)

    async def draft(section: Section) -> tuple[Section, str]:
        task = f"Draft the section “{section.heading}”, in up to {words} words and without a heading, of {post}"
        return section, await ask(f"{task}\nIts sections are: {headings}", section)

    async def edit(drafted: tuple[Section, str]) -> str:
        section, text = drafted
        task = f"Edit this for {arguments.audience}. Cut padding, jargon and whatever the passages do not say."
        return f"## {section.heading}\n\n" + await ask(f"{task} Keep the ids, and add no heading.\n\n{text}", section)

    with phase("Draft and edit"):
        sections = await pipeline(outline.sections, draft, edit)
        body = "\n\n".join(section for section in sections if not isinstance(section, Failure))

    with phase("Open"):
        task = f"Write an opening paragraph in fresh words, with no heading, for {post}\n\n{body}"
        opening = await agent(task, passages=passages)

    return f"# {outline.title}\n\n{opening}\n\n{body}"
