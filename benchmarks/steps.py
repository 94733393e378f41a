"""What a durable step costs: python -m benchmarks.steps [--steps 1000] [--postgresql]"""

import argparse
import json
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scratch import scratch_portal
from tests.doubles.search import Web

WORKFLOW = """
import time

from deertrail import step

META = {"name": "steps", "description": "Times its steps.", "phases": ["Work"]}


async def run(question):
    timings, cpu = [], time.process_time()
    for number in range(int(question)):
        began = time.perf_counter()
        await step(f"item/{number}", lambda: "x" * 1000)
        timings.append((time.perf_counter() - began) * 1000)
    cpu = (time.process_time() - cpu) * 1000 / len(timings)
    await step("timings", lambda: [cpu, timings])
    return "The steps were timed."
"""


def measure(file, count):
    from research.flow.options import Options
    from research.runs.submit import Submission, command_line_owner, submit
    from research.workers.inline import run_inline

    query = submit(Submission(command_line_owner(), str(count), Options(workflow=str(file)), inline=True)).query
    run_inline(query.jobs.get())
    assert query.steps.filter(key__startswith="workflow/item/").count() == count
    return json.loads(query.steps.get(key="workflow/timings").result)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    with scratch_portal(Web(), postgresql=options.postgresql), TemporaryDirectory() as folder:
        file = Path(folder, "steps.py")
        file.write_text(WORKFLOW)
        cpu, timings = measure(file, options.steps)
    print(
        f"{options.steps} steps of 1 kB, one after another: mean {statistics.mean(timings):.2f} ms, "
        f"median {statistics.median(timings):.2f} ms, p95 {statistics.quantiles(timings, n=20)[-1]:.2f} ms, "
        f"CPU {cpu:.2f} ms"
    )


if __name__ == "__main__":
    main()
