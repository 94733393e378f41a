"""What a model that streams without end costs, against the run's ceiling: `python -m benchmarks.ceilings`."""

import json
import subprocess
import sys
from tempfile import TemporaryDirectory

from tests.doubles.analyst import Analyst
from tests.doubles.model import ModelServer, endless
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.portal import Portal
from tests.doubles.search import Web

GOAL = 1.2
WRITERS = ("section", "summary")
EVERY_TASK = ("plan", "select", "read", "outline", "judge", *WRITERS)
CEILINGS = {"COST": 0.02, "TOKENS": 10_000, "MINUTES": 0.2}


def measure(ceiling, tasks, field):
    """Spend is what the double sent and was sent, by its own tokenizer, and not what the run says that it spent."""
    analyst, pieces = Analyst(), []

    def piece(number):
        pieces.append(text := f"The station at Marrow Bay was looked at on day {number} [p1]. ")
        return text

    for task in tasks:
        analyst.on(task, lambda prompt: endless(piece, field, pause=0.5 if ceiling == "MINUTES" else 0.02))
    replies = []

    def answer(body):
        replies.append(analyst(body))
        return replies[-1]

    with TemporaryDirectory() as folder, Web(dict(PAGES)) as web, ModelServer(answer) as model:
        settings = {
            "OPENAI_BASE_URL": model.base_url,
            "OPENAI_API_KEY": "sk-benchmark",
            "RESEARCH_MODEL": "gpt-5.4-mini",
            "RESEARCH_SEARCH": "searxng",
            "SEARXNG_URL": web.url,
            "RESEARCH_ALLOW_PRIVATE": "127.0.0.1",
            f"RESEARCH_MAX_{ceiling}": CEILINGS[ceiling],
        }
        command = [sys.executable, "manage.py", "research", QUESTION, "--depth", "quick", "--print"]
        ran = subprocess.run(command, env=Portal(folder, **settings).env, capture_output=True, text=True, check=True)
    read = sum(len(model.tokens(prompt)) for prompt in analyst.prompts())
    written = len(model.tokens("".join([*pieces, *(reply for reply in replies if isinstance(reply, str))])))
    minutes = json.loads(ran.stdout.splitlines()[-1])["durationMs"] / 60_000
    spent = {"COST": (read * 0.75 + written * 4.5) / 1e6, "TOKENS": read + written, "MINUTES": minutes}
    return spent[ceiling] / CEILINGS[ceiling]


def main():
    cases = {"writers": (WRITERS, "content"), "every call": (EVERY_TASK, "content"), "thought": (WRITERS, "reasoning")}
    worst = 0
    for name, case in cases.items():
        ratios = {ceiling: measure(ceiling, *case) for ceiling in CEILINGS}
        print(f"{name:<12}", *(f"{ceiling.lower()} {ratio:.2f}" for ceiling, ratio in ratios.items()), flush=True)
        worst = max(worst, *ratios.values())
    sys.exit(worst > GOAL)


if __name__ == "__main__":
    main()
