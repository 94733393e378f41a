"""How well, and how fast, the main text of web pages is read.

    python -m benchmarks.extraction FOLDER

FOLDER holds KEY.html.gz files and gold.json, which gives each KEY's "url" and main "text". The score is that of
scrapinghub/article-extraction-benchmark: precision and recall over runs of four words, each averaged over the pages.
"""

import argparse
import asyncio
import gzip
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

from research.reading.pages import read_download, warm_up
from research.reading.types import Download, Unreadable

TARGET = 0.95


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(len(words) - 3, 1)) if words)


async def read(file, url):
    """The pages were saved as UTF-8, whatever they declare. A page that is refused counts as read with no text."""
    download = Download(url, "text/html", "utf-8", gzip.decompress(file.read_bytes()))
    start = time.perf_counter()
    try:
        text = (await read_download(download)).text
    except Unreadable as error:
        print(f"refused {file.name}: {error}")
        text = ""
    return text, time.perf_counter() - start


async def measure(folder):
    precisions, recalls, seconds = [], [], []
    for key, gold in json.loads((folder / "gold.json").read_bytes()).items():
        text, elapsed = await read(folder / f"{key}.html.gz", gold["url"])
        found, wanted = shingles(text), shingles(gold["text"])
        right = (found & wanted).total()
        precisions += [right / found.total()] if found else []
        recalls += [right / wanted.total()] if wanted else []
        seconds.append(elapsed)
    return mean(precisions), mean(recalls), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    warm_up()
    start = time.process_time()
    precision, recall, seconds = asyncio.run(measure(folder))
    cpu = (time.process_time() - start) / len(seconds)
    f1 = 2 * precision * recall / (precision + recall)
    print(f"{len(seconds)} pages: F1 {f1:.3f}, precision {precision:.3f}, recall {recall:.3f}")
    print(f"a page: median {median(seconds) * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms")
    print(f"CPU a page, with unpacking and scoring: {cpu * 1000:.0f} ms")
    sys.exit(f1 < TARGET)


if __name__ == "__main__":
    main()
