"""Filling a library."""

from research.library.documents import Upload
from research.library.own_files import add_all


def upload(name, content, **more):
    data = content if isinstance(content, bytes) else content.encode()
    return Upload(name, len(data), lambda: data, **more)


def add(keeper, name, content, **how):
    added, refusals = add_all(keeper, [upload(name, content)], **how)
    if refusals:
        raise refusals[0]
    return added[0]
