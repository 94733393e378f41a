"""Runs gpt-researcher for `benchmarks.speed`, in its own environment. A line of input is a JSON list of questions."""

import asyncio
import json
import logging
import sys
import time

from gpt_researcher import GPTResearcher


async def research(question):
    researcher = GPTResearcher(query=question, report_type="research_report", verbose=False)
    await researcher.conduct_research()
    assert len(await researcher.write_report()) > 3000


async def main():
    while line := await asyncio.to_thread(sys.stdin.readline):
        began = time.monotonic()
        await asyncio.gather(*map(research, json.loads(line)))
        print(f"\nSECONDS {time.monotonic() - began}", flush=True)


logging.disable(logging.WARNING)
asyncio.run(main())
