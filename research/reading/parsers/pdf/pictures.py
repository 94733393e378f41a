"""A picture file as a PDF, so that it is read, cited and shown as any scan is."""

import io
import warnings
from typing import Any

from PIL import Image, ImageOps, ImageSequence

from research.messages import msg
from research.reading.parsers.pdf.recognition import PIXELS
from research.reading.types import Unreadable

FORMATS = ["PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF"]
MAX_MEGAPIXELS = 120
MAX_SHEETS = 300
# A picture that is longer than this many times its width, such as a whole web page, is cut into pages.
LONGEST = 2.5


def as_pdf(data: bytes) -> bytes:
    too_large = Unreadable(msg("The picture is larger than the limit of %(limit)s megapixels.", limit=MAX_MEGAPIXELS))
    sheets: list[Any] = []
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as picture:
            # Only a TIFF's frames are pages.
            for frame in ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]:
                if frame.width * frame.height > MAX_MEGAPIXELS * 10**6:
                    raise too_large
                sheets += sheets_of(frame)
                if len(sheets) > MAX_SHEETS:
                    raise Unreadable(msg("The picture has more than %(limit)s pages. Split it.", limit=MAX_SHEETS))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Unreadable(msg("The picture is damaged or incomplete. Save it again.")) from error
    saved = io.BytesIO()
    sheets[0].save(saved, "PDF", save_all=True, append_images=sheets[1:], resolution=170, quality=92)
    return saved.getvalue()


def sheets_of(frame: Any) -> list[Any]:
    picture = on_white(ImageOps.exif_transpose(frame))
    across, down = frame.info.get("dpi", (1, 1))
    if across and down and 1.5 < across / down < 2.5:
        # A fax has half as many dots down as across.
        picture = picture.resize((picture.width, 2 * picture.height))
    sheets: list[Any] = []
    top, step = 0, max(int(1.4 * picture.width), 1000)
    while top < picture.height and len(sheets) <= MAX_SHEETS:
        is_last = picture.height - top <= max(LONGEST * picture.width, step)
        bottom = picture.height if is_last else blank_row(picture, top + step)
        sheets.append(sheet := picture.crop((0, top, picture.width, bottom)))
        sheet.thumbnail((PIXELS, PIXELS))
        top = bottom
    return sheets


def on_white(picture: Any) -> Any:
    if picture.mode.startswith("I;16"):
        return picture.point(lambda level: level / 256).convert("L")
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("L")


def blank_row(picture: Any, near: int) -> int:
    """Where a cut does not go through a line of text."""

    def contrast(y: int) -> int:
        darkest, lightest = picture.crop((0, y - 2, picture.width, y + 2)).getextrema()
        return int(lightest - darkest)

    return min(range(near, near - 200, -2), key=contrast)
