"""An embedding model that knows a few subjects: as a folder, and as an endpoint."""

import json
import re
import struct

from tests.doubles.model import ModelServer
from tests.doubles.server import Response

# The words of one subject have the same vector, and all others have none.
SUBJECTS = ["leak breach", "owns title assigns", "poach solicit hire", "torque tightened valve", "renews ends contract"]
WORDS = {word: axis for axis, subject in enumerate(SUBJECTS) for word in subject.split()}


def vector(text):
    axes = [WORDS.get(word) for word in re.findall(r"\w+", text.lower())]
    return [float(axes.count(axis)) for axis in range(len(SUBJECTS))]


class EmbeddingServer(ModelServer):
    def __init__(self, **options):
        super().__init__(lambda body: "", **options)
        self.texts, self.failure = [], None

    def respond(self, request):
        if request.path != "/v1/embeddings":
            return super().respond(request)
        self.texts += (texts := request.json()["input"])
        data = [{"index": place, "embedding": vector(text)} for place, text in enumerate(texts)]
        return self.failure or Response({"data": data[::-1]})


def write_model(folder):
    """In ONNX's protocol buffers, a graph of one node, which looks each token up in a table."""
    table = [vector(word) for word in ["?", *WORDS]]
    numbers = struct.pack(f"<{len(table) * len(SUBJECTS)}f", *(number for row in table for number in row))
    tensor = message((1, len(table)), (1, len(SUBJECTS)), (2, 1), (8, b"table"), (9, numbers))
    node = message((1, b"table"), (1, b"input_ids"), (2, b"tokens"), (4, b"Gather"))
    given, gives = (
        message((1, name), (2, message((1, message((1, kind)))))) for name, kind in [(b"input_ids", 7), (b"tokens", 1)]
    )
    graph = message((1, node), (2, b"lookup"), (5, tensor), (11, given), (12, gives))
    (folder / "onnx").mkdir(parents=True)
    (folder / "onnx/model.onnx").write_bytes(message((1, 8), (7, graph), (8, message((2, 13)))))
    vocabulary = {word: place for place, word in enumerate(["?", *WORDS])}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"}
    parts = {"normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "Whitespace"}, "added_tokens": []}
    (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "model": model, **parts}))
    return folder


def message(*fields):
    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)
