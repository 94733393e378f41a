"""The system's Chromium, kept off the network."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
HOW_TO_GET = "No browser was found. Install Chromium (on Debian: apt install chromium) and put it on PATH."
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.*",
]


def find_chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE)
        yield browser
        browser.close()


def create_first_account(page, link, username="owner", password="a long walk in the woods"):
    page.goto(link)
    page.fill("[name=username]", username)
    page.fill("[name=email]", f"{username}@example.org")
    page.fill("[name=password1]", password)
    page.fill("[name=password2]", password)
    with page.expect_navigation():
        page.press("[name=password2]", "Enter")
