"""A mail (EML), or a page or Word file saved in the same form (MHT)."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Callable, Iterator
from email.headerregistry import BaseHeader, HeaderRegistry
from email.message import EmailMessage
from functools import partial

from research.messages import msg
from research.reading.parsers.charsets import decode, decode_html
from research.reading.text import one_line
from research.reading.types import Content, Unreadable

HEADS = ("Subject", "From", "To", "Cc", "Date")
SIGNATURES = ("pkcs7-signature", "pgp-signature")
# Smaller pictures within the text are logos.
PICTURE_BYTES = 30_000
STRUCTURED, PLAIN = HeaderRegistry(), HeaderRegistry(use_default_map=False)


def read_head(name: str, value: str) -> BaseHeader:
    """A date or address that the library trips over stays as it is written, and does not cost the mail."""
    try:
        return STRUCTURED(name, value)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
        return PLAIN(name, value)


class Mail:
    def __init__(self, data: bytes) -> None:
        self.message = email.message_from_bytes(
            data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default.clone(header_factory=read_head)
        )
        if (
            self.message.get_content_subtype() == "encrypted"
            or self.message.get_param("smime-type") == "enveloped-data"
        ):
            raise Unreadable(msg("The mail is encrypted. Save it decrypted from your mail program."))
        self.parts = list(shown_parts(self.message))

    def letter(self, name: str) -> Content:
        heads = {head: one_line(str(self.message[head])) for head in HEADS if self.message[head]}
        bodies = [read_body(part, name) for part in self.parts if is_body(part)]
        lines = [*(f"{head}: {value}" for head, value in heads.items()), *(body.text for body in bodies)]
        sent = getattr(self.message["Date"], "datetime", None)
        senders = getattr(self.message["From"], "addresses", ())
        return Content(
            title=heads.get("Subject", ""),
            text="\n".join(filter(None, lines)),
            published=sent.date() if sent else None,
            authors=[one_line(sender.display_name or sender.addr_spec) for sender in senders],
            tables=[table for body in bodies for table in body.tables],
            warnings=[warning for body in bodies for warning in body.warnings],
        )

    def attachments(self) -> list[tuple[str, Callable[[], bytes]]]:
        parts = [part for part in self.parts if not is_body(part) and not is_trimming(part)]
        return [(file_name(part, number), partial(payload, part)) for number, part in enumerate(parts, 1)]


def shown_parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Of alternatives, a mail program shows the richest."""
    children = [child for child in part.iter_parts() if isinstance(child, EmailMessage)]
    if part.get_content_maintype() != "multipart" or not children:
        yield part
        return
    if part.get_content_subtype() == "alternative":
        children = [child for child in children if child.get_content_subtype() != "calendar"][-1:]
    for child in children:
        yield from shown_parts(child)


def is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and not part.is_attachment() and not part.get_filename()


def is_trimming(part: EmailMessage) -> bool:
    """A signature, or what the text is drawn with."""
    is_embedded = bool(part["Content-ID"] or part["Content-Location"]) and not part.is_attachment()
    is_logo = part.get_content_maintype() == "image" and len(payload(part)) < PICTURE_BYTES
    is_style = part.get_content_type() == "text/css"
    return part.get_content_subtype().endswith(SIGNATURES) or (is_embedded and (is_logo or is_style))


def file_name(part: EmailMessage, number: int) -> str:
    return part.get_filename() or f"attachment-{number}{mimetypes.guess_extension(part.get_content_type()) or ''}"


def payload(part: EmailMessage) -> bytes:
    if part.get_content_maintype() == "message":
        return b"".join(inner.as_bytes() for inner in part.get_payload() if isinstance(inner, EmailMessage))
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def read_body(part: EmailMessage, name: str) -> Content:
    # Much that is declared as ASCII is not.
    charset = part.get_content_charset("").removeprefix("us-ascii")
    if part.get_content_subtype() == "html":
        from research.reading.parsers.webpage import read_html

        return read_html(decode_html(payload(part), charset), name, "")

    from research.reading.parsers.plain import read_text

    text = decode(payload(part), charset)
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(r"(?<!^--) \r?\n(?:>+ ?)?", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M)
    return read_text(text, name)
