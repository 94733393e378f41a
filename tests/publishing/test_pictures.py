import io

import pytest
from PIL import Image

from research.publishing.pictures import reencode
from research.reading.types import Unreadable
from tests.doubles.reports import jpeg


def saved(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def test_a_photo_is_turned_upright_and_shrunk_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "secret camera"})
    photo = saved(Image.new("RGB", (2800, 700)), "JPEG", exif=exif, comment="secret") + b"<script>secret"
    data, width, height = reencode(photo)
    assert (width, height) == Image.open(io.BytesIO(data)).size == (350, 1400)
    assert b"secret" not in data


@pytest.mark.parametrize(
    ("mode", "colour", "format", "grey"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", 255),
        ("I;16", 32768, "PNG", 128),
        ("CMYK", (0, 0, 0, 255), "JPEG", 0),
        ("L", 90, "GIF", 90),
        ("RGB", (90, 90, 90), "WEBP", 90),
    ],
)
def test_every_kind_of_image_keeps_its_look(mode, colour, format, grey):
    picture = Image.open(io.BytesIO(reencode(saved(Image.new(mode, (120, 120), colour), format))[0]))
    assert picture.format == "JPEG"
    assert picture.getpixel((60, 60)) == pytest.approx((grey,) * 3, abs=3)


def claiming(side):
    """A small GIF whose header gives another size."""
    gif = saved(Image.new("L", (120, 120)), "GIF")
    return gif[:6] + side.to_bytes(2, "little") * 2 + gif[10:]


BAD = {
    "not an image": b"<svg onload='x()'/>",
    "damaged": jpeg()[:2000],
    "like an icon": jpeg(32, 32),
    "25 million pixels": claiming(6000),
    "million pixels": claiming(60000),
    "larger than 10 MB": bytes(11 * 2**20),
}


@pytest.mark.parametrize("reason", BAD)
def test_a_bad_image_is_refused_with_the_reason(reason):
    with pytest.raises(Unreadable, match=reason):
        reencode(BAD[reason])
