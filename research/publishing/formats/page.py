"""A report as one HTML file that needs nothing else, and whose policy lets it call nobody."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from pathlib import Path

from research.publishing.formats.html import article
from research.publishing.layout import lay_out
from research.report.report import Report

STYLE = Path(__file__).with_name("styles") / "page.css"


def html_file(report: Report, images: Mapping[str, bytes]) -> str:
    def image_url(name: str) -> str:
        return f"data:image/jpeg;base64,{b64encode(images[name]).decode()}" if name in images else ""

    document = lay_out(report, passages=True)
    return f"""<!doctype html>
<html lang="{document.language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(document.title)}</title>
<style>
{STYLE.read_text(encoding="utf-8")}</style>
</head>
<body>
<main>
{article(document, image_url)}
</main>
</body>
</html>
"""
