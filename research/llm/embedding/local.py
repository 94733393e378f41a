"""A local embedding model, in one process that all of a worker's runs share and that ends when it is idle."""

import atexit
import base64
import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from research.llm.types import EmbeddingError
from research.messages import msg

PROGRAM = Path(__file__).with_name("program.py")
# With the download, on first use.
REPLY_SECONDS = 900


class LocalModel:
    def __init__(self, name: str, proxy: str) -> None:
        self.name = name
        self.environment = {**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"} | ({"HTTPS_PROXY": proxy} if proxy else {})
        self.process: subprocess.Popen[bytes] | None = None
        self.lock = threading.Lock()
        atexit.register(self.stop)

    def embed(self, texts: Sequence[str]) -> bytes:
        """A row of 32-bit floats for each text. It blocks, and raises `EmbeddingError`."""
        with self.lock:
            # The second try is for a process that had ended of idleness.
            line = self.exchange(texts) or self.exchange(texts)
            reply: dict[str, Any] = json.loads(line) if line else {"problem": ["failed", msg("it gave no reason")]}
            if "problem" in reply:
                self.stop()
                raise EmbeddingError(self.explain(*reply["problem"]))
        return base64.b64decode(reply["vectors"])

    def exchange(self, texts: Sequence[str]) -> bytes:
        self.process = process = self.process or subprocess.Popen(
            [sys.executable, "-P", PROGRAM, self.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self.environment,
        )
        assert process.stdin
        assert process.stdout
        watchdog = threading.Timer(REPLY_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        with suppress(BrokenPipeError):
            process.stdin.write(json.dumps(list(texts)).encode() + b"\n")
            process.stdin.flush()
        line = process.stdout.readline()
        watchdog.cancel()
        if not line.endswith(b"\n"):
            self.stop()
            return b""
        return line

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()

    def explain(self, cause: str, detail: str) -> str:
        if cause == "offline":
            return msg(
                "The model %(name)s is not on this machine, and its hub is out of reach. "
                "Run the `download` command with a network.",
                name=self.name,
            )
        if cause == "refused":
            return msg(
                "The hub did not give out %(name)s (HTTP %(status)s). Check RESEARCH_EMBEDDING_MODEL.",
                name=self.name,
                status=detail,
            )
        if cause == "no_runtime":
            return msg(
                "A local model needs the onnxruntime package, which is not installed with this version of Python. "
                "Use Python 3.14, or name a model at the endpoint in RESEARCH_EMBEDDING_MODEL."
            )
        if cause == "no_onnx":
            return msg(
                "%(name)s has no model.onnx with a tokenizer.json. Check RESEARCH_EMBEDDING_MODEL.", name=self.name
            )
        return msg("The model %(name)s stopped (%(cause)s).", name=self.name, cause=detail)


@cache
def local_model(name: str, proxy: str) -> LocalModel:
    return LocalModel(name, proxy)
