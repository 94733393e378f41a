"""From someone else's report to the query that checks it."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from research.citing.manuscript.parsing import PASTED, Manuscript
from research.flow.options import Options
from research.library.documents import Upload
from research.library.file_names import stored_name
from research.messages import msg
from research.reading.files import refuse_file
from research.reading.formats import HEAD_BYTES, detect_format
from research.reading.parse import parse
from research.reading.text import clean
from research.reading.types import MAX_FILE_BYTES, Unreadable
from research.refusals import Refused
from research.runs.submit import Submission
from research.search.addresses import is_web_address


def checking(
    owner: User, report: Upload | str, sources: Sequence[Upload] = (), *, no_model: bool = False
) -> Submission:
    """`report` is a file, a text or an address. It is never answered from the cache: its links may have changed."""
    if isinstance(report, str) and not is_address(report):
        data = clean(report).strip().encode()
        if not data:
            raise Refused(_("Paste a report, give its address or upload it."), "text")
        report = Upload(PASTED, len(data), lambda: data)
    if isinstance(report, str):
        name, title, uploads = report.strip(), report.strip(), list(sources)
    else:
        name, uploads = stored_name(report.name), [report, *sources]
        title = title_of(report, has_sources=bool(sources))
    options = Options(factcheck=name, no_model=no_model)
    return Submission(owner, _("Check: %(title)s") % {"title": title}, options, uploads, fresh=True)


def is_address(text: str) -> bool:
    return len(text.split(maxsplit=1)) == 1 and is_web_address(text.strip())


def title_of(report: Upload, *, has_sources: bool) -> str:
    """A plain text is refused here if it must be. Other formats need a parser, and so are refused by the run."""
    try:
        data = report.read() if report.size <= MAX_FILE_BYTES else b""
        if cause := refuse_file(report.name, report.size, data[:HEAD_BYTES]):
            raise Unreadable(cause)
        if (kind := detect_format(report.name, data)) not in ("markdown", "text"):
            return report.name
        text = parse(kind, data, report.name, "", "", linked=True).text
    except (Unreadable, OSError) as error:
        raise Refused(msg("%(name)s: %(cause)s", name=report.name, cause=error), "report") from error
    return Manuscript(text, report.name, has_files=has_sources).report.title[:200]
