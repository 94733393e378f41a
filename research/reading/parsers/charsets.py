"""Bytes to text."""

import codecs
import re

import chardet
import webencodings

META_CHARSET = re.compile(rb"""<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,50}?encoding)\s*=\s*["']?([\w:.-]+)""", re.I)


def decode(data: bytes, charset: str = "") -> str:
    """A declared charset is read as browsers read it: a byte order mark wins, and Latin-1 means Windows-1252."""
    if declared := webencodings.lookup(charset):
        return str(webencodings.decode(data, "gb18030" if declared.name == "gbk" else declared)[0])
    detected = chardet.detect(data, prefer_superset=True, max_bytes=max(len(data), 1))["encoding"]
    return codecs.decode(data, detected or "utf-8", "replace")


def decode_html(data: bytes, charset: str = "") -> str:
    if not webencodings.lookup(charset) and (meta := META_CHARSET.search(data, 0, 8192)):
        # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        charset = meta[1].decode().lower().replace("utf-16", "utf-8")
    return decode(data, charset)
