"""Runs a command, and sees that nothing which that starts outlives it or the caller.

It must lead a session of its own. The caller's end of standard input closes even when the caller is killed, and that
is the sign to end them all. Output is passed on, up to a limit, which bounds the caller's memory.
"""

import os
import select
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

MOST_BYTES = 30_000_000
GRACE_SECONDS = 0.5
# The last line on standard error, when there was too much on standard output.
FLOODED = "warden: too much output"
PR_SET_CHILD_SUBREAPER = 36


def watching(command: Sequence[str], *, reads: str = "", scratch: str = "", most_bytes: int = MOST_BYTES) -> list[str]:
    """What to run instead. The file `reads` is its input, the folder `scratch` goes with it, and 0 is no limit."""
    return [sys.executable, "-I", "-S", __file__, reads, scratch, str(most_bytes), *command]


def main(reads: str, scratch: str, limit: str, *command: str) -> None:
    ending, most_bytes = threading.Event(), int(limit)
    # A handler, unlike SIG_IGN, is not inherited.
    signal.signal(signal.SIGTERM, lambda *_: ending.set())
    adopt_orphans()
    try:
        given = os.open(reads, os.O_RDONLY) if reads else None
        child = subprocess.Popen(command, stdin=given, stdout=subprocess.PIPE if most_bytes else None)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    relay = threading.Thread(target=pass_on, args=(child, most_bytes, ending), daemon=True)
    relay.start()
    caller = select.poll()
    caller.register(sys.stdin, select.POLLHUP)
    while child.poll() is None and not ending.is_set() and not caller.poll(50):
        pass
    relay.join(GRACE_SECONDS)
    os.killpg(0, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        child.wait(GRACE_SECONDS)
    end_children()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def pass_on(child: subprocess.Popen[bytes], most_bytes: int, ending: threading.Event) -> None:
    passed = 0
    with suppress(BrokenPipeError):
        while child.stdout and (chunk := os.read(child.stdout.fileno(), 2**16)):
            if (passed := passed + len(chunk)) > most_bytes:
                print(f"\n{FLOODED}", file=sys.stderr, flush=True)
                return ending.set()
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()


def adopt_orphans() -> None:
    """Coding agents give each command a session of its own, which a signal to our group does not reach."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def end_children() -> None:
    """As each dies, its own children become ours."""
    spared: set[int] = set()
    while living := children() - spared:
        for pid in living:
            try:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            except OSError:  # It runs as another user.
                spared.add(pid)


def children() -> set[int]:
    found = set()
    for status in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((status / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.add(int(status.name))
    return found


if __name__ == "__main__":
    main(*sys.argv[1:])
