"""Turns an image from the web into a JPEG of our own making, so that nothing else in the file reaches a reader."""

import io

from PIL import Image, ImageOps, UnidentifiedImageError

from research.messages import msg
from research.reading.types import Unreadable

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
MAX_BYTES = 10 * 1024 * 1024
MAX_PIXELS = 25_000_000
MIN_SIDE = 100
MAX_SIDE = 1400


def reencode(data: bytes) -> tuple[bytes, int, int]:
    """The JPEG, its width and its height. Takes up to a second of CPU, so call it in a thread."""
    if len(data) > MAX_BYTES:
        raise Unreadable(msg("The image is larger than %(limit)s MB.", limit=MAX_BYTES // 2**20))
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            check_size(*image.size)
            picture = flatten(image)
    except Image.DecompressionBombError as error:
        raise Unreadable(msg("The image has more than %(limit)s million pixels.", limit=MAX_PIXELS // 10**6)) from error
    except UnidentifiedImageError as error:
        raise Unreadable(
            msg("The file is not an image in one of these formats: %(formats)s.", formats=", ".join(FORMATS))
        ) from error
    except (OSError, ValueError, SyntaxError, RuntimeError) as error:
        raise Unreadable(msg("The image is damaged (%(cause)s).", cause=error)) from error
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=85)
    return buffer.getvalue(), picture.width, picture.height


def check_size(width: int, height: int) -> None:
    """From the header, before any pixel is decoded."""
    if width * height > MAX_PIXELS:
        raise Unreadable(msg("The image has more than %(limit)s million pixels.", limit=MAX_PIXELS // 10**6))
    if min(width, height) < MIN_SIDE:
        raise Unreadable(
            msg("The image is only %(width)s × %(height)s pixels, like an icon.", width=width, height=height)
        )


def flatten(image: Image.Image) -> Image.Image:
    """Upright, small enough, and on a new white canvas, which has no metadata."""
    image.draft("RGB", (MAX_SIDE, MAX_SIDE))
    if image.mode.startswith("I"):
        # Converting 16-bit grey would clip nearly all of it to white.
        image = image.point(lambda value: value / 256)
    image = image.convert("RGBA")
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    image = ImageOps.exif_transpose(image)
    canvas = Image.new("RGB", image.size, "white")
    canvas.paste(image, mask=image)
    return canvas
