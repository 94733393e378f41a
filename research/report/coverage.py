"""What was read, in a report's words. What is absent and what is unread never share a label."""

from collections.abc import Iterator

from research.report.phrases import phrase
from research.report.report import Coverage, Report


def coverage_lines(report: Report) -> Iterator[str]:
    """The sentences of the line at the top."""
    read, language = report.coverage, report.language
    if read is None or not (read.files or read.pages):
        return
    if read.unopened:
        yield phrase(language, "read_chosen", opened=f"{read.files - read.unopened:,}", files=f"{read.files:,}")
    if report.kind == "brief":
        yield phrase(language, "searched", sources=read.searched)
        return
    if read.files and read.whole_files == read.files:
        yield phrase(language, "read_file" if read.files == 1 else "read_files", files=read.files)
    elif read.files:
        yield from partly_read(read, language)
    if read.pages:
        yield phrase(language, "read_pages", pages=read.pages, share=per_cent(read.pages_seen))


def partly_read(read: Coverage, language: str) -> Iterator[str]:
    if read.rows:
        yield phrase(language, "read_rows", rows=f"{read.rows:,}")
    if 0 < read.files_seen < 1:
        yield phrase(language, "read_share", share=per_cent(read.files_seen))
    if read.files > 1 or not 0 < read.files_seen < 1:
        yield phrase(language, "read_whole", whole=read.whole_files, files=read.files)
    if read.unopened:
        return  # The price is only that of the files that were opened.
    if read.rest_cost_usd:
        yield phrase(language, "read_rest_cost", cost=f"{max(read.rest_cost_usd, 0.01):,.2f}")
    elif read.rest_tokens:
        yield phrase(language, "read_rest_tokens", tokens=f"{float(f'{read.rest_tokens:.2g}'):,.0f}")


def per_cent(share: float) -> str:
    """Never rounded up, so that 100 means all."""
    return "<1" if 0 < share < 0.01 else str(int(share * 100 + 1e-9))


def left_files_unread(report: Report) -> bool:
    read = report.coverage
    return report.kind == "report" and read is not None and read.whole_files < read.files


def gaps_of(report: Report) -> list[str]:
    """With the files that are silent, where others are not."""
    absent = report.coverage.absent if report.coverage else []
    return [*report.gaps, *([phrase(report.language, "gap_absent", files=", ".join(absent))] if absent else [])]
