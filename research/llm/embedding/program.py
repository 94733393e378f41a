"""The program that runs a local embedding model. Each line on stdin is a JSON list of texts, and gets one line back."""

import base64
import json
import os
import select
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

# The quantised model is a quarter of the size, and ranks as well.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
TOKENIZER, POOLING = "tokenizer.json", "1_Pooling/config.json"
MOST_TOKENS = 256
MOST_THREADS = 4
IDLE_SECONDS = 60
# A firewall may swallow the request, and a run should not wait for that.
HUB_SECONDS = 3


class Unusable(Exception):
    """Its first argument names the cause, which `local` words."""


def weights_in(folder: Path) -> Path | None:
    found = (folder / name for name in WEIGHTS if (folder / name).is_file())
    return next(found, None) if (folder / TOKENIZER).is_file() else None


def from_hub(name: str) -> Path:
    """The hub is not asked about a model that is in its cache."""
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(name, TOKENIZER)
    if isinstance(cached, str) and weights_in(Path(cached).parent):
        return Path(cached).parent
    try:
        files = {file.rfilename for file in hub.model_info(name, timeout=HUB_SECONDS).siblings or ()}
    except hub.errors.HfHubHTTPError as error:
        raise Unusable("refused", str(error.response.status_code)) from error
    except Exception as error:
        raise Unusable("offline", "") from error
    weights = next((file for file in WEIGHTS if file in files), None)
    if not weights or TOKENIZER not in files:
        raise Unusable("no_onnx", "")
    # The tokenizer comes last, so that a download that broke off is not taken for a model.
    for file in (weights, f"{weights}_data", POOLING):
        if file in files:
            hub.hf_hub_download(name, file)
    return Path(hub.hf_hub_download(name, TOKENIZER)).parent


def load(name: str) -> Callable[[str], bytes]:
    if not find_spec("onnxruntime"):
        raise Unusable("no_runtime", "")
    folder = Path(name) if Path(name).is_absolute() else from_hub(name)
    if not (weights := weights_in(folder)):
        raise Unusable("no_onnx", "")

    import numpy
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    editable = Tokenizer.from_file(str(folder / TOKENIZER))
    editable.padding, editable.truncation = None, Truncation(max_length=MOST_TOKENS)
    tokenizer, options = editable.compile(), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    wanted = [one.name for one in session.get_inputs()]
    pooling = json.loads((folder / POOLING).read_bytes()) if (folder / POOLING).is_file() else {}
    by_first = pooling.get("pooling_mode_cls_token")

    def embed(text: str) -> bytes:
        """One text at a time: a quantised model's result depends on what else is in the batch."""
        ids = numpy.array([tokenizer.encode(text).ids or [0]], "int64")
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        tokens = numpy.atleast_2d(session.run(None, {name: inputs[name] for name in wanted})[0][0])
        return bytes((tokens[0] if by_first else tokens.mean(axis=0)).astype("<f4").tobytes())

    return embed


def main() -> None:
    # Whatever a library prints must not end up among the replies.
    output = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def reply(**fields: Any) -> None:
        print(json.dumps(fields), file=output, flush=True)

    try:
        embed = load(sys.argv[1])
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as threads:
            while select.select([sys.stdin], [], [], IDLE_SECONDS)[0] and (line := sys.stdin.readline()):
                reply(vectors=base64.b64encode(b"".join(threads.map(embed, json.loads(line)))).decode())
    except Unusable as error:
        reply(problem=error.args)
    except Exception as error:
        reply(problem=["failed", f"{type(error).__name__}: {error}"[:200]])


if __name__ == "__main__":
    main()
