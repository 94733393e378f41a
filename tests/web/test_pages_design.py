"""What holds for every page: contrast, the error pages, and that scripts find their strings."""

import re

import pytest
from django.conf import settings
from django.template.loader import render_to_string
from django.test import Client

STATIC, TEMPLATES = settings.ASSETS_DIR / "static", settings.ASSETS_DIR / "templates"
COLOURS = {
    name: pair
    for name, *pair in re.findall(
        r"--([\w-]+): light-dark\(#(\w{6}), #(\w{6})\)", (STATIC / "css/theme.css").read_text()
    )
}
GROUNDS = ("paper", "raised", "sunken", "moss-wash", "fawn-wash", "berry-wash", "sky-wash", "marker")
TEXT = [(ink, ground) for ink in ("ink", "muted", "moss", "fawn", "berry", "sky") for ground in GROUNDS]


def luminance(colour):
    channels = (value / 255 for value in bytes.fromhex(colour))
    linear = (value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels)
    return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def contrast(ink, ground, theme):
    darker, lighter = sorted(luminance(COLOURS[name][theme]) for name in (ink, ground))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
def test_colours_meet_wcag_aa(theme):
    assert [pair for pair in [*TEXT, ("on-moss", "moss")] if contrast(*pair, theme) < 4.5] == []
    assert min(contrast("edge", ground, theme) for ground in ("paper", "raised")) >= 3


def test_every_string_that_a_script_asks_for_is_in_a_template():
    asked = {word for path in STATIC.rglob("*.js") for word in re.findall(r'say\("([\w-]+)"', path.read_text())}
    given = {word for path in TEMPLATES.rglob("*.html") for word in re.findall(r'data-word="(.+?)"', path.read_text())}
    assert asked
    assert asked - given == set()


def test_error_pages_say_what_to_do(user):
    client = Client(enforce_csrf_checks=True)
    assert "ask them for a new one" in client.get("/shared/unknown/").text
    client.force_login(user)
    assert "The form has expired" in client.post("/").text
    # Django renders this one without a request.
    assert "Your research is kept" in render_to_string("500.html")
