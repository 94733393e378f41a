"""How long a report of over 5,000 words takes to export, each time in a new process, with its imports.

python -m benchmarks.exports [--keep FOLDER]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from statistics import median

from research.publishing.formats.html import render_html
from research.publishing.formats.markdown import render_markdown
from tests.doubles.reports import long_report

EXPORT = """
import sys
from research.publishing.exports import export
from tests.doubles.reports import long_report, sample_images
sys.stdout.buffer.write(export(long_report(sys.argv[1]), sys.argv[2], sample_images()))
"""


def measure(language, format, path):
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    with path.open("wb") as file:
        subprocess.run([sys.executable, "-c", EXPORT, language, format], stdout=file, check=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="an existing folder for the exported files")
    keep = parser.parse_args().keep
    report = long_report()
    print(sum(len(sentence.text.split()) for sentence in report.sentences()), "words")
    for render in (render_markdown, render_html):
        seconds = min(timeit.repeat(lambda render=render: render(report), timer=time.process_time, number=1))
        print(f"{render.__name__}: {seconds * 1000:.0f} ms of CPU")
    with tempfile.TemporaryDirectory() as scratch:
        for language in ("en", "zh"):
            for format in ("md", "html", "pdf", "docx", "bib"):
                path = Path(keep or scratch, f"long-{language}.{format}")
                elapsed, cpu = map(median, zip(*(measure(language, format, path) for _ in range(3)), strict=True))
                print(f"{language} {format:4} {elapsed:.2f} s, {cpu:.2f} s of CPU, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
