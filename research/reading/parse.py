"""Choose the parser for a format. As a program, it reads one job from standard input (see isolation.py)."""

import gc
import json
import math
import sys
import warnings
from contextlib import suppress

from pydantic_core import to_json

from research.messages import dumps, msg
from research.reading.formats import Format
from research.reading.parsers.failures import MAX_MEMORY_BYTES, as_unreadable
from research.reading.parsers.linked.formats import read_linked
from research.reading.text import one_line
from research.reading.types import MAX_CHARACTERS, Content, Unreadable

MAX_TITLE = 300
REFUSED = 3

# Given on importing trafilatura, about its downloader, which is not used.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")


def parse(kind: Format, data: bytes, name: str, url: str, charset: str, linked: bool = False) -> Content:
    """With `linked`, the text is Markdown that keeps its links and footnotes."""
    with as_unreadable():
        content = (read_linked if linked else parse_format)(kind, data, name, url, charset)
    if not content.text.strip():
        raise Unreadable(msg("It holds no text."))
    if len(content.text) > MAX_CHARACTERS:
        raise Unreadable(
            msg(
                "Its text is longer than the limit of %(limit)s characters, in which a table's heads count "
                "once for every row. Keep only the part that you need.",
                limit=f"{MAX_CHARACTERS:,}",
            )
        )
    content.title = (one_line(content.title) or name)[:MAX_TITLE]
    return content


def parse_format(kind: Format, data: bytes, name: str, url: str, charset: str) -> Content:
    """Each parser is imported only when it is needed: a process is started for every file."""
    if kind == "pdf":
        from research.reading.parsers.pdf.document import read_pdf

        return read_pdf(data, name, is_from_web=bool(url))
    if kind == "picture":
        from research.reading.parsers.pdf.document import read_picture

        return read_picture(data, name)
    if kind in ("office", "mail"):
        from research.reading.parsers.bundles import Bundle, is_bundle
        from research.reading.parsers.office import read_office

        return Bundle(name, parse).read(kind, data) if is_bundle(kind, data) else read_office(data, name)

    from research.reading.parsers.charsets import decode, decode_html

    if kind == "html":
        from research.reading.parsers.webpage import read_html

        return read_html(decode_html(data, charset), name, url)
    if kind == "markdown":
        from research.reading.parsers.markdown import read_markdown

        return read_markdown(decode(data, charset), name)

    from research.reading.parsers.plain import read_csv, read_text

    return (read_csv if kind == "csv" else read_text)(decode(data, charset), name)


def limit_resources(seconds: float) -> None:
    if sys.platform != "win32":
        import resource

        # Only a soft limit ends the process with a signal that names the cause. macOS refuses the one on memory.
        limits = {resource.RLIMIT_CPU: math.ceil(seconds), resource.RLIMIT_AS: MAX_MEMORY_BYTES}
        for kind, limit in {**limits, resource.RLIMIT_CORE: 0}.items():
            with suppress(ValueError):
                resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def main() -> None:
    limit_resources(float(sys.argv[1]))
    # Parsing makes millions of small objects and keeps most of them, so looking for garbage often is wasted time.
    gc.set_threshold(200_000)
    job = json.loads(sys.stdin.buffer.readline())
    try:
        # In two steps, so that a long text is freed once it is compressed.
        stored = parse(data=sys.stdin.buffer.read(), **job).model_dump(mode="json", round_trip=True)
        sys.stdout.buffer.write(to_json(stored))
    except Unreadable as error:
        sys.stdout.buffer.write(dumps(str(error)).encode())
        sys.exit(REFUSED)


if __name__ == "__main__":
    main()
