"""Gives mutated small files and texts to the parsers that we wrote, in this process.

    python -m benchmarks.fuzz [--cases 500] [--first 0] [--only NAME] [--keep FOLDER]

Case N of a sample is always the same. A finding is an unplanned error or more than three seconds of CPU. A damaged
binary file may be refused for any error of its parser, but text cannot be damaged, so there such a refusal counts too.
"""

import argparse
import io
import lzma
import random
import re
import signal
import sys
import time
import traceback
import zipfile
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

from lxml import etree

from benchmarks.fuzz_samples import FILES, PIECES, TEXTS
from research.citing.manuscript.parsing import Manuscript
from research.errors import ResearchError
from research.evidence.passages import cut
from research.evidence.sources import Source
from research.reading.formats import detect_format
from research.reading.parse import limit_resources, parse
from research.reading.types import Content, Unreadable
from research.report.columns import checked_columns, columns_in
from research.text.quantities.dates import find_dates
from research.text.quantities.figures import find_figures
from tests.doubles.files import make_zip

SAVED = Path(__file__).parents[1] / "tests/reading/saved"
SECONDS = 3
NUMBER = re.compile(rb"\d+")
NUMBERS = [b"0", b"-1", b"1", b"13", b"65536", b"2147483648", b"1e999", b"nan", b"", b"9" * 30, b"9" * 400, b"1" * 5000]


class TooSlow(BaseException):
    """Not an `Exception`, which a parser would turn into a refusal."""


def mutated(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.95:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        weights = [20 if re.search("content.xml|document|sheet|slides/|xhtml", name) else 1 for name in parts]
        [name] = chance.choices(list(parts), weights)
        # Broken XML is refused before it reaches our code.
        tries = (mutated(parts[name], chance) for _ in range(8))
        return make_zip(parts | {name: next(filter(is_xml, tries), None) or mutated(parts[name], chance)})
    change = overwritten if data.startswith(b"\xd0\xcf") else edited
    for _ in range(chance.randint(1, 4)):
        data = change(data, chance)
    return data


def is_xml(data):
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(data) is not None


def overwritten(data, chance):
    """In place, since a compound file with its sectors shifted never reaches our code."""
    start = chance.choice([found.start() for found in re.finditer(rb"[^\0\xff]", data)])
    value = chance.choice([b"\0", b"\xff", b"\0" * 4, b"\xff" * 4, b"\xff\xff\xff\x7f", chance.randbytes(2)])
    return data[:start] + value + data[start + len(value) :]


def edited(data, chance):
    start, roll = chance.randint(0, len(data)), chance.random()
    end = start + chance.choice([0, 1, 2, 5, 20, 100])
    if roll < 0.3 and (numbers := list(NUMBER.finditer(data))):
        (start, end), new = chance.choice(numbers).span(), chance.choice(NUMBERS)
    elif roll < 0.5 and (
        elements := list(re.finditer(rb'<[^<>]+/>|<([\w:]+)[^<>]*>[^<]*</\1>| [\w:-]+="[^"]*"', data))
    ):
        found = chance.choice(elements)
        (start, end), new = found.span(), found[0] * chance.choice([0, 0, 2, 200])
    elif roll < 0.8:
        new = chance.choice(PIECES).encode() * chance.choice([1, 1, 1, 1, 2, 3, 50, 3000])
    else:
        new = data[start:end] * chance.choice([0, 0, 2, 30, 300])
    return (data[:start] + new + data[end:])[:300_000]


def read_file(name, data, linked=False):
    kind = detect_format(name, data)
    try:
        content = parse(kind, data, name, "", "", linked)
    except Unreadable as refusal:
        is_text = kind in ("html", "csv", "markdown", "text")
        if is_text and "damaged" in str(refusal) and refusal.__cause__:
            raise refusal.__cause__ from None
        raise
    content = Content.model_validate_json(content.model_dump_json(round_trip=True))
    cut(Source(key="", kind="file", title=name, content=content), "en")


def read_manuscript(text):
    manuscript = Manuscript(text, "report.md", has_files=True)
    manuscript.lay_out()
    manuscript.report.model_dump_json()


def read_quantities(text):
    find_dates(text)
    find_figures(text, ["en"])
    find_figures(text, ["en", "de", "fr", "es", "zh"])


def samples():
    """Each one's name, bytes and reader."""
    saved = {path.stem: lzma.decompress(path.read_bytes()) for path in sorted(SAVED.glob("*.xz"))}
    for name, data in (FILES | saved).items():
        yield name, data, partial(read_file, name)
        if name in ("page.html", "paper.pdf", "notes.md", "lease.docx"):
            yield f"linked-{name}", data, partial(read_file, name, linked=True)
    readers = {
        "manuscript": read_manuscript,
        "quantities": read_quantities,
        "columns": lambda text: checked_columns(columns_in(text)),
    }
    for name, read in readers.items():
        yield name, TEXTS[name].encode(), lambda data, read=read: read(data.decode(errors="replace"))


def attempt(read, data):
    """Returns "read", "refused", or the finding."""
    # Some libraries catch even that and go on, so the timer repeats and the clock decides.
    signal.setitimer(signal.ITIMER_PROF, SECONDS, 0.05)
    began, outcome = time.process_time(), "read"
    try:
        read(data)
    except (Unreadable, ResearchError):
        outcome = "refused"
    except (Exception, TooSlow) as error:
        signal.setitimer(signal.ITIMER_PROF, 0)
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "/research/" in frame.filename]
        return f"{type(error).__name__} at {ours[-1].filename.rpartition('/research/')[2]}:{ours[-1].lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return outcome if time.process_time() - began < SECONDS else "too slow"


def interrupt(*signal_and_frame):
    raise TooSlow


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cases", type=int, default=500)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for the samples' names")
    parser.add_argument("--keep", type=Path, help="where to save the input of each kind of finding")
    options, total = parser.parse_args(), Counter()
    signal.signal(signal.SIGPROF, interrupt)
    limit_resources(24 * 3600)
    for name, sample, read in (one for one in samples() if re.search(options.only, one[0])):
        read(sample)
        outcomes = Counter()
        for case in range(options.first, options.first + options.cases):
            outcome = attempt(read, data := mutated(sample, random.Random(f"{name} {case}")))
            if outcome not in ("read", "refused", *outcomes) and options.keep:
                (options.keep / f"{case}-{name}").write_bytes(data)
                print(f"  case {case}: {outcome}")
            outcomes[outcome] += 1
        print(f"{name}: {dict(outcomes)}")
        total += outcomes
    findings = total.total() - total["read"] - total["refused"]
    print(f"{total.total()} cases: {total['read']} read, {total['refused']} refused, {findings} findings")
    sys.exit(bool(findings))


if __name__ == "__main__":
    main()
