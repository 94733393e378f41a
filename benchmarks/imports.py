"""How long `import_deerflow` takes, start-up included.

    python -m benchmarks.imports [--folders 1000]

Each made-up folder has a report of about 1,500 words with lists, links and a table, and 40 log lines.
Every fifth has a podcast.
"""

import argparse
import json
import random
import resource
import tempfile
import time
from pathlib import Path

from tests.doubles.portal import Portal

WORDS = "the tidal station of a bay makes power and its turbines were built in years when cost fell by half".split()  # noqa: SIM905


def sentence(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(10, 20))).capitalize() + "."


def report(chance):
    parts = [f"<h1>{sentence(chance)}</h1>"]
    for number in range(6):
        parts.append(f"<h2>Section {number}</h2>")
        for _ in range(3):
            link = f'<a href="https://example.org/{chance.random()}">A source</a>.'
            parts.append(f"<p>{' '.join(sentence(chance) for _ in range(4))} {link}</p>")
        parts.append(f"<ul>{''.join(f'<li><strong>Point:</strong> {sentence(chance)}</li>' for _ in range(4))}</ul>")
    rows = "".join(f"<tr><td>{year}</td><td>{chance.randint(1, 999)}</td></tr>" for year in range(2018, 2025))
    return "\n".join([*parts, f"<table><tr><th>Year</th><th>Output</th></tr>{rows}</table>"])


def write_folder(folder, number):
    chance = random.Random(number)
    metadata = {"query": sentence(chance), "timestamp": "2025-12-01T09:30:00.123456789+08:00", "dir_name": folder.name}
    folder.mkdir(parents=True)
    (folder / "metadata.json").write_text(json.dumps(metadata))
    (folder / "logs.json").write_text(json.dumps([sentence(chance) for _ in range(40)]))
    (folder / "report.html").write_text(report(chance))
    if number % 5 == 0:
        lines = [{"speaker": f"Host {line % 2 + 1}", "content": sentence(chance)} for line in range(30)]
        script = json.dumps({"title": sentence(chance), "lines": lines})
        (folder / "podcast.txt").write_text(f'<div id="podcastJsonData">{script}</div>')


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folders", type=int, default=1000)
    count = parser.parse_args().folders
    with tempfile.TemporaryDirectory() as scratch:
        data, portal = Path(scratch, "data"), Portal(Path(scratch, "portal"))
        for number in range(count):
            write_folder(data / f"run-{number}", number)
        portal.manage("shell", "--command", "User.objects.create_user('owner')", check=True)
        for attempt in ("First", "Again"):
            began, spent = time.monotonic(), processor_seconds()
            done = portal.manage("import_deerflow", data, "--user", "owner", check=True)
            seconds, busy = time.monotonic() - began, processor_seconds() - spent
            print(f"{attempt}: {seconds:.1f} s ({busy:.1f} s of processor time). {done.stdout.strip()}")


if __name__ == "__main__":
    main()
