"""Long text, compressed in parts that JSON can hold. Cheap to import."""

import sys
from binascii import a2b_base64, b2a_base64

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def squeezed(text: str) -> str:
    return b2a_base64(zstd.compress(text.encode(), 1), newline=False).decode()


def restored(part: str) -> str:
    return zstd.decompress(a2b_base64(part)).decode()
