"""How throughput grows with worker machines, as far as one machine can show it.

    python -m benchmarks.machines

Each "machine" is a `worker` command with its own data folder and the default eight runs at once, on one PostgreSQL.
They share this machine's cores with each other, the database, the web process and the paced doubles.
"""

import tempfile
from contextlib import ExitStack

import psutil

from benchmarks.speed import cpu_seconds, deertrail, doubles, questions, settings_for
from tests.doubles.portal import Portal
from tests.doubles.postgresql import PostgreSQL

MOST_MACHINES, RUNS_A_MACHINE = 3, 24


def main():
    with doubles() as url, PostgreSQL() as database, ExitStack() as stack:
        shared = {"DATABASE_URL": database.url, "RESEARCH_USER_CONCURRENCY": 100, "RESEARCH_USER_DAILY_RUNS": 1000}
        first, run = stack.enter_context(deertrail(url, **shared))
        machines = [first]
        for count in range(1, MOST_MACHINES + 1):
            if count > 1:
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                machines.append(stack.enter_context(Portal(folder, "worker", **settings_for(url), **shared)))
            run(questions(4 * count))
            runs, before = RUNS_A_MACHINE * count, spent(machines, database)
            seconds = run(questions(runs))
            ours, theirs = ((now - then) / runs for now, then in zip(spent(machines, database), before, strict=True))
            print(
                f"{count} machine(s): {runs} runs in {seconds:.1f} s, {60 * runs / seconds:.0f} a minute; "
                f"CPU a run: {ours:.2f} s in Deertrail, {theirs:.3f} s in PostgreSQL",
                flush=True,
            )


def spent(machines, database):
    server = psutil.Process(database.pid)
    ours = [process for machine in machines for process in machine.processes()]
    return cpu_seconds(ours), cpu_seconds([server, *server.children()])


if __name__ == "__main__":
    main()
