"""Choose the parser for a format. As a program, it reads one job from standard input (see isolation.py)."""

import gc
import json
import math
import sys
import warnings
from contextlib import suppress

from research.messages import dumps, msg
from research.reading.formats import Format
from research.reading.text import one_line
from research.reading.types import MAX_CHARACTERS, Content, Unreadable

MAX_MEMORY_BYTES = 2 * 1024**3
MAX_TITLE = 300
REFUSED = 3

# Given on importing trafilatura, about its downloader, which is not used.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")


def parse(kind: Format, data: bytes, name: str, url: str, charset: str) -> Content:
    try:
        content = parse_format(kind, data, name, url, charset)
    except Unreadable:
        raise
    except MemoryError as error:
        raise Unreadable(
            msg("Reading it needs more than the limit of %(limit)s GB of memory.", limit=MAX_MEMORY_BYTES // 2**30)
        ) from error
    except RecursionError as error:
        raise Unreadable(msg("Its parts are nested too deeply to be read.")) from error
    except Exception as error:
        # Parsers raise errors of every type on damaged input, and each must cost only this file.
        raise Unreadable(
            msg("The file is damaged and could not be read (%(kind)s).", kind=type(error).__name__)
        ) from error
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
    if kind == "office":
        from research.reading.parsers.office import read_office

        return read_office(data, name)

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
        sys.stdout.buffer.write(parse(data=sys.stdin.buffer.read(), **job).model_dump_json(round_trip=True).encode())
    except Unreadable as error:
        sys.stdout.buffer.write(dumps(str(error)).encode())
        sys.exit(REFUSED)


if __name__ == "__main__":
    main()
