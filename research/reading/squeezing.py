"""Long text, compressed in parts that JSON can hold. Cheap to import."""

import zlib
from base64 import b64decode, b64encode


def squeezed(text: str) -> str:
    return b64encode(zlib.compress(text.encode(), 1)).decode()


def restored(part: str) -> str:
    return zlib.decompress(b64decode(part)).decode()
