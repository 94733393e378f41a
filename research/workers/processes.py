"""Child processes that share their parent's memory, and do not outlive it."""

import ctypes
import gc
import multiprocessing
import os
import platform
import resource
import signal
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.process import BaseProcess

from django.db import connections

STOP_SECONDS = 8
OPEN_FILES = 8192
M_ARENA_MAX = -8
HANDLED = {signal.SIGINT, signal.SIGTERM}


def allow_many_files() -> None:
    """Every watcher and every download is a socket, and the usual limit is 1,024 or less."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES if hard < 0 else min(hard, OPEN_FILES), hard))


def fork(name: str, target: Callable[..., object], *args: object) -> BaseProcess:
    """The caller must have no other threads."""
    connections.close_all()
    # Or the collector would write to every object, and so give each process a copy of its own.
    gc.collect()
    gc.freeze()
    spare_memory()
    process = multiprocessing.get_context("fork").Process(target=as_child, name=name, args=(os.getpid(), target, *args))
    # Or a signal could reach the child while it still has its parent's handlers.
    signal.pthread_sigmask(signal.SIG_BLOCK, HANDLED)
    try:
        process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, HANDLED)
    return process


def spare_memory() -> None:
    """glibc would keep a heap for each thread, though only one runs at a time, and all that loading has left over."""
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(M_ARENA_MAX, 1)
        library.malloc_trim(0)


def as_child(parent: int, target: Callable[..., object], *args: object) -> None:
    # A terminal signals every process. The parent decides in which order they stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow, args=(parent,), name="parent", daemon=True).start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, HANDLED)
    try:
        target(*args)
    except SystemExit:
        # Python would first wait for threads, such as one that is still inside a search.
        os._exit(0)


def follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.25)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os._exit(1)


def send(processes: Iterable[BaseProcess], number: signal.Signals) -> None:
    for process in processes:
        if process.pid and process.is_alive():
            with suppress(ProcessLookupError):
                os.kill(process.pid, number)


def stop(processes: list[BaseProcess]) -> None:
    send(processes, signal.SIGTERM)
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()
