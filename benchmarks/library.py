"""How long a question to a library of 200 PDFs with 2,000 pages takes, from its submission to its stored brief.

python -m benchmarks.library DATA_FOLDER

The pages are filled with the `text` of each line of DATA_FOLDER/corpus/wiki.jsonl, and four have a planted fact.
"""

import json
import random
import re
import statistics
import sys
import textwrap
import time
from itertools import islice
from pathlib import Path

from benchmarks.scratch import scratch_portal
from tests.doubles.files import make_pdf
from tests.doubles.search import Web

FILES, PAGES, LINES, WIDTH = 200, 10, 40, 85
PLANTED = {
    "How many turbines does the Marrow Bay station have?": (17, 3, "The Marrow Bay station has 24 turbines in all."),
    "Where is Northfirth Energy based?": (88, 9, "Northfirth Energy is based in Port Selwick, near the coast."),
    "When did the Gull Point wind farm open?": (140, 1, "The Gull Point wind farm opened in 2011 after a delay."),
    "Who chairs the Selwick harbour board?": (199, 10, "The county's engineer chairs the Selwick harbour board."),
}


def lines_from(folder):
    with (folder / "corpus" / "wiki.jsonl").open(encoding="utf-8") as file:
        texts = (re.sub(r"[^ -~]|\\", "", json.loads(line)["text"].replace("\n", " ")) for line in file)
        return list(islice((line for text in texts for line in textwrap.wrap(text, WIDTH)), FILES * PAGES * LINES))


def pdfs(lines):
    chance = random.Random(0)
    for number in range(FILES):
        starts = [chance.randrange(len(lines) - LINES) for _ in range(PAGES)]
        pages = [lines[start : start + LINES] for start in starts]
        for file, page, fact in PLANTED.values():
            if file == number:
                pages[page - 1][LINES // 2 : LINES // 2 + 2] = ["That is all.", fact]
        yield f"file-{number}.pdf", make_pdf(*pages)


def ask(owner, question):
    """Seconds, seconds of CPU, and the places that the brief cites."""
    from research.flow.options import Options
    from research.library.own_files import whole_library
    from research.runs.results import stored_report
    from research.runs.submit import Submission, submit
    from research.workers.inline import run_inline

    began, cpu = time.perf_counter(), time.process_time()
    asked = Submission(owner, question, Options(no_model=True), documents=whole_library(owner), fresh=True, inline=True)
    query = submit(asked).query
    run_inline(query.jobs.get())
    seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
    query.refresh_from_db()
    report = stored_report(query)
    names = {reference.source: reference.title for reference in report.references}
    return seconds, cpu, {(names[quote.source], quote.page) for claim in report.claims() for quote in claim.citations}


def main(folder):
    lines = lines_from(folder)
    with scratch_portal(Web()):
        from research.library.documents import Upload
        from research.library.own_files import add_file
        from research.runs.submit import command_line_owner

        owner = command_line_owner()
        for name, data in pdfs(lines):
            add_file(owner, Upload(name, len(data), lambda data=data: data))
        print(f"The first question, which reads the files: {ask(owner, next(iter(PLANTED)))[0]:.1f} s")
        runs = [(ask(owner, question), file, page) for question, (file, page, _) in PLANTED.items()]
    seconds, cpu = (statistics.median(run[0][place] for run in runs) for place in (0, 1))
    found = sum((f"file-{file}.pdf", page) in run[2] for run, file, page in runs)
    print(f"Later questions: a median of {seconds:.2f} s, with {cpu:.2f} s of CPU")
    print(f"Cited the right file and page: {found} of {len(runs)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
