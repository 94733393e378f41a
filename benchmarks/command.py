"""What the `research` command costs: a quick brief's memory, a cached answer's time, and the install's size.

    .venv/bin/python benchmarks/command.py "QUESTION"

It uses the search that the environment configures, no model, and a scratch data folder. For the size to be that of the
default install, run it in a clone where only `make install` has been run.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPEATS = 7


def seconds_for(question, folder):
    command = [sys.executable, "-m", "deertrail", "research", "--depth", "quick", "--no-model", "--", question]
    environment = os.environ | {"PORTAL_DATA_DIR": folder, "DATABASE_URL": ""}
    began = time.monotonic()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.monotonic() - began


def main(question):
    with tempfile.TemporaryDirectory() as folder:
        first = seconds_for(question, folder)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
        print(f"A quick brief, on a new data folder: {first:.1f} s, {peak / 10**6:.0f} MB at most")
        cached = statistics.median(seconds_for(question, folder) for _ in range(REPEATS))
        print(f"The same from the cache, median of {REPEATS}: {cached:.2f} s")
    files = [path.lstat() for path in Path(sys.prefix).rglob("*")]
    size, blocks = sum(file.st_size for file in files), sum(file.st_blocks * 512 for file in files)
    print(f"{sys.prefix}: {size / 10**6:.0f} MB in files, {blocks / 10**6:.0f} MB of disk")


if __name__ == "__main__":
    main(sys.argv[1])
