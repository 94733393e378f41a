"""A report's parts of running text, under the ids that they have in its HTML."""

from research.report.blocks import rewritten
from research.report.phrases import phrase
from research.report.report import Block, Bullets, Report, Section, Sentence, sentences_in


def sections_of(report: Report) -> dict[str, Section]:
    """Only those that have text."""
    points: list[Block] = [Bullets(items=report.key_points)] if report.key_points else []
    sections = {
        "summary": Section(heading=phrase(report.language, "summary"), blocks=report.summary),
        "key-points": Section(heading=phrase(report.language, "key_points"), blocks=points),
        **{f"section-{index}": section for index, section in enumerate(report.sections)},
    }
    return {id: section for id, section in sections.items() if section.blocks}


def set_section(report: Report, id: str, blocks: list[Block]) -> None:
    """An emptied section keeps its place unseen, so that the ids of the others, and comments on them, stay right."""
    if id == "summary":
        report.summary = blocks
    elif id == "key-points":
        lists = (
            block.items if isinstance(block, Bullets) else [[s] for s in sentences_in([block])] for block in blocks
        )
        report.key_points = [point for points in lists for point in points]
    else:
        report.sections[int(id.removeprefix("section-"))].blocks = blocks


def replace_sentence(report: Report, old: Sentence, new: list[Sentence]) -> None:
    for id, section in sections_of(report).items():
        if any(sentence is old for sentence in sentences_in(section.blocks)):
            blocks = rewritten(section.blocks, lambda sentence: new if sentence is old else [sentence], report.language)
            set_section(report, id, blocks if any(sentences_in(blocks)) else [])
