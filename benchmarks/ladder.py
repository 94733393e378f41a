"""How much of long files reaches the writer, at the standard depth with a window of 32,000 tokens.

    python -m benchmarks.ladder FOLDER [--half first|second] [--cache FOLDER]

FOLDER holds filings/ with filings.jsonl, and contracts/. A filing's labelled passages are those on a labelled page with
most of their words in that page's evidence. The reader is scripted to keep them when it is shown them, and the plan is
unusable, so only the question guides a search. Companies are taken in turn for two halves; the second is kept blind.
"""

import argparse
import asyncio
import json
import re
from collections import Counter
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from research.agents.chain import chain
from research.agents.common.prompting import as_data
from research.agents.finishing import finish
from research.evidence.passages import cut
from research.evidence.sources import Source
from research.flow.budget import Budget
from research.flow.journal import PassingJournal
from research.flow.options import DEPTHS, Options
from research.flow.run import Run
from research.flow.services import Services
from research.llm.types import ModelSettings
from research.reading.files import read_file
from research.reading.http.transport import close_connections
from research.reading.types import Content, ReadingSettings
from research.search.types import SearchSettings
from tests.doubles.analyst import Analyst, passages
from tests.doubles.model import ModelServer

WINDOW = 32_000


def words(text):
    return re.findall(r"\w+", text.lower())


def line_of(passage):
    return as_data(passage.text)


async def source_of(path, cache):
    kept = cache / f"{path.name}.json"
    if not kept.exists():
        kept.write_text((await read_file(path.name, path.read_bytes())).model_dump_json())
    content = Content.model_validate_json(kept.read_text())
    return Source(key=f"file-{path.stem}", kind="file", title=path.name, content=content)


def labelled(source, evidence):
    for item in evidence:
        known = set(words(item["text"]))
        on_page = [passage for passage in cut(source, "en") if passage.page == item["page"]]
        shares = {one: sum(word in known for word in words(one.text)) / (len(words(one.text)) or 1) for one in on_page}
        best = max(shares.values(), default=0)
        yield from (line_of(passage) for passage, share in shares.items() if share >= min(0.7, best))


def shown(prompt):
    return {id: text.replace(" ¶ ", " ") for id, text in passages(prompt).items()}


async def research(question, sources, wanted):
    """What the writers were shown, the sweep's prompt tokens over the files' own, and the run."""
    analyst = Analyst()
    analyst.on("plan", "No.")
    analyst.on("sweep", lambda prompt: {"passages": [id for id, text in shown(prompt).items() if text in wanted]})
    with ModelServer(analyst) as server:
        model = ModelSettings(base_url=server.base_url, api_key="sk-x", model="gpt-5.4-mini", context_tokens=WINDOW)
        readers = [lambda source=source: asyncio.sleep(0, source) for source in sources]
        services = Services(model, SearchSettings(), ReadingSettings(), None, files=readers)
        budget = Budget(DEPTHS["standard"].ceilings)
        run = Run(question, Options(), "en", date.today(), services, PassingJournal(lambda event: None), budget)
        await finish(run, await chain(run))
        await close_connections()
    swept = sum(len(server.tokens(prompt)) for prompt in analyst.prompts("sweep"))
    written = {text for prompt in analyst.prompts("section") for text in shown(prompt).values()}
    return written, swept / sum(len(server.tokens(source.content.text)) for source in sources), run


async def measure(folder, cache, halves):
    agreements = [await source_of(path, cache) for path in sorted((folder / "contracts").iterdir())[:25]]
    _, ratio, run = await research("May we hire their staff?", agreements, set())
    print(f"25 agreements: least seen {min(one.seen for one in run.sources.values())}, sweep {ratio:.2f} of the tokens")
    questions = list(map(json.loads, (folder / "filings.jsonl").read_text().splitlines()))
    companies = sorted({question["file"].split("_")[0].upper() for question in questions})
    for half in halves:
        counts, ratios = Counter(), []
        for question in questions:
            if companies.index(question["file"].split("_")[0].upper()) % 2 != (half == "second"):
                continue
            source = await source_of(folder / "filings" / question["file"], cache)
            wanted = set(labelled(source, question["evidence"]))
            written, ratio, run = await research(question["question"], [source], wanted)
            counts.update(asked=1, reached=bool(wanted) and wanted <= written, whole=source.seen > 0.99)
            ratios.append(ratio)
            if half == "first" and not (wanted <= written and source.seen > 0.99):
                print(question["file"], f"seen {source.seen}, {len(wanted & written)} of {len(wanted)} passages")
        print(f"Filings, {half} half: {dict(counts)}; a sweep took at most {max(ratios):.2f} of a file's tokens")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["first", "second"])
    parser.add_argument("--cache", type=Path, help="Keeps the files' text between runs.")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        asyncio.run(
            measure(given.folder, given.cache or Path(scratch), [given.half] if given.half else ["first", "second"])
        )


if __name__ == "__main__":
    main()
