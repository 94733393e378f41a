"""How long after the model's first words a browser shows them in a thread, through a real portal and its workers.

python -m benchmarks.chat [--turns 20]
"""

import argparse
import tempfile
import time
from statistics import median

from tests.doubles.analyst import Analyst
from tests.doubles.browser import chromium, create_first_account
from tests.doubles.model import ModelServer, delta, stream
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.portal import Portal
from tests.doubles.search import Web

THINKING_SECONDS, WORD_SECONDS = 0.5, 0.08
ANSWER = "The Marrow Bay tidal station makes 240 megawatts of power at peak. [p1]"
# Resolves with the time of the first frame in which that turn has text: a slow machine may skip its draft.
FIRST_WORDS = """(number) => new Promise((resolve) => {
    const hasText = () => document.querySelectorAll(".turn")[number]?.querySelector(".report")?.textContent;
    const look = () => (hasText() ? resolve(Date.now()) : requestAnimationFrame(look));
    look();
})"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=20)
    turns, analyst, spoken = parser.parse_args().turns, Analyst(), []

    def words():
        time.sleep(THINKING_SECONDS)
        spoken.append(time.time())
        for word in ANSWER.split():
            yield delta(f"{word} ")
            time.sleep(WORD_SECONDS)
        yield from (delta(finish_reason="stop"), "[DONE]")

    analyst.on("chat", lambda prompt: stream(words()))
    with tempfile.TemporaryDirectory() as folder, Web(dict(PAGES)) as web, ModelServer(analyst) as model:
        search = {"RESEARCH_SEARCH": "searxng", "SEARXNG_URL": web.url, "RESEARCH_ALLOW_PRIVATE": "127.0.0.1"}
        portal = Portal(folder, OPENAI_BASE_URL=model.base_url, RESEARCH_MODEL="scripted", **search)
        with portal, chromium() as browser:
            page = browser.new_page()
            page.set_default_timeout(120_000)
            create_first_account(page, portal.setup_link)
            page.get_by_label("What do you want to find out?").fill(QUESTION)
            page.get_by_role("button", name="Research", exact=True).click()
            page.click("#talk")
            lags, starts = [], []
            for number in range(turns):
                page.fill("#message-form textarea", f"How much power? ({number})")
                sent = time.time()
                page.keyboard.press("Enter")
                lags.append(page.evaluate(FIRST_WORDS, number) / 1000 - spoken[-1])
                starts.append(spoken[-1] - THINKING_SECONDS - sent)
                page.locator(".turn-evidence").nth(number).wait_for(state="attached")
    for name, seconds in (("From the model's first words to the screen", lags), ("From Enter to the model", starts)):
        print(f"{name}: median {median(seconds):.2f} s, longest {max(seconds):.2f} s, of {turns}")


if __name__ == "__main__":
    main()
