"""Runs the command in its arguments, and sees that nothing which that starts outlives the caller.

It must lead a session of its own. The caller's end of standard input closes even when the caller is killed, and that
is the sign to end the whole process group. Output is passed on, up to a limit, which bounds the caller's memory.
"""

import os
import select
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import NoReturn

MOST_BYTES = 30_000_000
GRACE_SECONDS = 0.5
# The last line on standard error, when there was too much on standard output.
FLOODED = "warden: too much output"


def main() -> None:
    # A handler, unlike SIG_IGN, is not inherited.
    signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE)
    except OSError as error:
        sys.exit(f"{sys.argv[1]}: {error.strerror}")
    relay = threading.Thread(target=pass_on, args=(child,), daemon=True)
    relay.start()
    caller = select.poll()
    caller.register(sys.stdin, select.POLLHUP)
    while child.poll() is None and not caller.poll(50):
        pass
    relay.join(GRACE_SECONDS)
    end_group(child)


def pass_on(child: subprocess.Popen[bytes]) -> None:
    assert child.stdout
    passed = 0
    with suppress(BrokenPipeError):
        while chunk := os.read(child.stdout.fileno(), 2**16):
            if (passed := passed + len(chunk)) > MOST_BYTES:
                print(f"\n{FLOODED}", file=sys.stderr, flush=True)
                os.killpg(0, signal.SIGKILL)
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()


def end_group(child: subprocess.Popen[bytes]) -> NoReturn:
    os.killpg(0, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        child.wait(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)
    raise SystemExit


if __name__ == "__main__":
    main()
