"""How long an event takes from a run to an open WebSocket, and whether any is lost.

    python -m benchmarks.sockets [--sockets 500] [--runs 50] [--redis | --lose-redis]

The real `serve` answers. Another process plays the workers, and emits events through the runs' real journals.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack

import django
import psutil
from websockets.asyncio.client import connect

from tests.doubles.portal import Portal, free_port

SECONDS, EVENTS_A_SECOND = 10, 5
EVENTS = SECONDS * EVENTS_A_SECOND


def play_workers(environment, runs, pipe):
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="portal.settings")
    django.setup()
    from django.contrib.auth.models import User

    from portal.accounts.tokens import create_token
    from research.db.database import in_database
    from research.models import Job, Query
    from research.runs import control, jobs
    from research.runs.journal import DatabaseJournal
    from research.workers.leases import LeaseKeeper

    async def play(journal, keeper, started):
        chance = random.Random(journal.lease.job_id)
        with keeper.holding(journal.lease, asyncio.current_task()):
            await started
            for _ in range(EVENTS):
                await asyncio.sleep(chance.uniform(0, 2 / EVENTS_A_SECOND))
                journal.emit("log", {"message": "A line of progress. " * 5, "emitted": time.time()})
            await journal.close()
        await in_database(control.cancel, journal.query)

    async def play_all(journals):
        started = asyncio.ensure_future(asyncio.to_thread(pipe.recv))
        with LeaseKeeper() as keeper:
            await asyncio.gather(*(play(journal, keeper, started) for journal in journals))

    user = User.objects.create_user("watcher")
    queries = [Query.objects.create(owner=user, question="Why?") for _ in range(runs)]
    leases = [jobs.take(Job.objects.all(), jobs.enqueue(query, inline=True), "benchmark") for query in queries]
    pipe.send((create_token(user, "benchmark"), [str(query.pk) for query in queries]))
    asyncio.run(play_all([DatabaseJournal(lease, query) for lease, query in zip(leases, queries, strict=True)]))


async def listen(socket, delays):
    """True if it got every event once and in order, and a clean end."""
    sequences = []
    async for message in socket:
        event = json.loads(message)
        sequences.append(event["sequence"])
        if "emitted" in event:
            delays.append((time.time() - event["emitted"]) * 1000)
    return sequences == list(range(1, EVENTS + 2)) and socket.close_code == 1000


async def measure(portal, pipe, count, halfway):
    token, ids = pipe.recv()
    headers, base = {"Authorization": f"Bearer {token}"}, portal.url.replace("http", "ws")
    sockets = [
        await connect(f"{base}/ws/queries/{ids[n % len(ids)]}/", additional_headers=headers, proxy=None)
        for n in range(count)
    ]
    web = next(process for process in portal.processes() if serves(process, portal.port))
    threads, spent, began, delays = web.num_threads(), sum(web.cpu_times()[:2]), time.monotonic(), []
    pipe.send("start")
    asyncio.get_running_loop().call_later(SECONDS / 2, halfway)
    whole = await asyncio.gather(*(listen(socket, delays) for socket in sockets))
    load = (sum(web.cpu_times()[:2]) - spent) / (time.monotonic() - began)
    percentiles = statistics.quantiles(delays, n=100, method="inclusive")
    print(f"{sum(whole)} of {count} sockets got every event once and in order ({len(delays):,} messages).")
    print(f"Delay: median {percentiles[49]:.0f} ms, p99 {percentiles[98]:.0f} ms, longest {max(delays):.0f} ms.")
    print(f"Web process: {threads} threads, {web.memory_info().rss / 2**20:.0f} MB, {load:.0%} of a core.")
    return all(whole)


def serves(process, port):
    return any(c.laddr.port == port and c.status == psutil.CONN_ESTABLISHED for c in process.net_connections())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sockets", type=int, default=500)
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--redis", action="store_true", help="start redis-server and use it")
    parser.add_argument("--lose-redis", action="store_true", help="the same, and kill it halfway")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder, settings, redis = stack.enter_context(tempfile.TemporaryDirectory()), {}, None
        if options.redis or options.lose_redis:
            port = free_port()
            command = ["redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", "", "--dir", folder]
            redis = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            stack.callback(redis.kill)
            settings["REDIS_URL"] = f"redis://127.0.0.1:{port}"
        portal = stack.enter_context(Portal(folder, **settings))
        ours, theirs = multiprocessing.Pipe()
        workers = multiprocessing.Process(target=play_workers, args=(portal.env, options.runs, theirs), daemon=True)
        workers.start()
        theirs.close()
        whole = asyncio.run(measure(portal, ours, options.sockets, lambda: options.lose_redis and redis.kill()))
    raise SystemExit(not whole)


if __name__ == "__main__":
    main()
