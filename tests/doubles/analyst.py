"""A scripted model that does each role's job from the prompt alone, the way a careful, dull model would."""

import json
import re

from tests.doubles.model import prompt_of

TASKS = {
    "Split the question into steps": "plan",
    "was waiting for names": "expand",
    "The first plan has been carried out": "replan",
    "which search results": "select",
    "You fetch material": "consult",
    "You read for an analyst": "read",
    "You go through a part": "sweep",
    "row of a grid": "cells",
    "You calculate": "code",
    "You outline": "outline",
    "You write one section": "section",
    "one row of a comparison": "row",
    "the top of a research report": "summary",
    "You check sentences": "judge",
    "You mend sentences": "patch",
    "You review a draft": "review",
    "from your own knowledge": "recall",
    "You write a podcast": "podcast",
    "You check a podcast": "podcast_check",
    "You answer a reader's question": "chat",
    "You revise one section": "revise",
}


def task_of(body):
    return next((task for words, task in TASKS.items() if words in body["messages"][0]["content"]), "other")


def passages(prompt):
    return dict(re.findall(r"^\[(p\d+)\] (.*)$", prompt, re.MULTILINE))


def id_of(prompt, words):
    """The id of the passage that has these words."""
    return next(id for id, text in passages(prompt).items() if words in text)


def question_in(prompt):
    return re.search(r"^Question: (.*)$", prompt, re.MULTILINE)[1]


def sentences(prompt):
    """Each passage's sentences, cited."""
    split = re.compile(r"(?<=[a-z\d)]{2}[.!?])\s+(?=[A-Z])|(?<=。)")
    return [[f"{part} [{id}]" for part in split.split(text) if part] for id, text in passages(prompt).items()]


def plan_of(*steps, **fields):
    """A planner's reply. A step is its title, which is also its search, or a dict."""
    steps = [{"title": step, "queries": [step]} if isinstance(step, str) else step for step in steps]
    return {"task": "broad", "title": "A study", "steps": steps, **fields}


class Analyst:
    """Give it to a ModelServer as its `answer`."""

    def __init__(self):
        self.scripts = {}
        self.asked = []

    def on(self, task, *replies):
        """Replies for a task, in turn; the last one stays. Each is text, data, a Response or a function of the prompt.

        None stands for the usual answer.
        """
        self.scripts[task] = list(replies)

    def prompts(self, task=None):
        return [prompt for asked, prompt in self.asked if task in (None, asked)]

    def __call__(self, body):
        task, prompt = task_of(body), prompt_of(body)
        self.asked.append((task, prompt))
        script = self.scripts.get(task, [None])
        reply = script.pop(0) if len(script) > 1 else script[0]
        reply = reply(prompt) if callable(reply) else reply
        reply = getattr(self, task)(prompt) if reply is None else reply
        return json.dumps(reply, ensure_ascii=False) if isinstance(reply, dict | list) else reply

    def other(self, prompt):
        return "OK"

    def plan(self, prompt):
        question = question_in(prompt)[:150]
        steps = [("Main facts", ""), ("Costs", " cost"), ("Effects", " survey")]
        return plan_of(*({"title": title, "queries": [question + more]} for title, more in steps), title=question)

    def expand(self, prompt):
        return {"items": [{"name": name} for name in re.findall(r"^Source: (.*) \(", prompt, re.MULTILINE)]}

    def replan(self, prompt):
        return {"steps": []}

    def select(self, prompt):
        return {"results": [int(number) for number in re.findall(r"^(\d+)\. ", prompt, re.MULTILINE)]}

    def consult(self, prompt):
        return {"calls": []}

    def read(self, prompt):
        return {"passages": list(passages(prompt))[:6], "missing": "", "queries": []}

    def sweep(self, prompt):
        return {"passages": list(passages(prompt))[:6]}

    def cells(self, prompt):
        """Answers a column with the first sentence that has its last word."""

        def cell(number, word):
            found = [one for cited in sentences(prompt) for one in cited if word.lower() in one.lower()]
            answer, _, id = found[0].rpartition(" ") if found else ("", "", "")
            return {"column": int(number), "answer": answer, "passages": [id.strip("[]")] * bool(id)}

        columns = re.findall(r"^(\d+)\. .*?(\w+)\W*(?: \[.*)?$", prompt.partition("\nColumns:")[2], re.MULTILINE)
        return {"cells": [cell(*column) for column in columns]}

    def chat(self, prompt):
        """The sentences that have the question's last word."""
        word = re.findall(r"\w+", question_in(prompt))[-1]
        return " ".join([one for own in sentences(prompt) for one in own if word in one][:2]) or "NOTHING"

    def code(self, prompt):
        return {"code": ""}

    def outline(self, prompt):
        ids = list(passages(prompt))
        titles = re.findall(r"^  \d+\. ([^:\n]+)", prompt, re.MULTILINE) or ["Findings", "Background"]
        return {"sections": [{"heading": t, "passages": ids[n :: len(titles)]} for n, t in enumerate(titles)]}

    def section(self, prompt):
        return "\n\n".join(" ".join(cited[:3]) for cited in sentences(prompt)[:4]) or "NOTHING"

    def row(self, prompt):
        return {"cells": []}

    def summary(self, prompt):
        first, *others = sentences(prompt)
        return f"{first[0]}\n\n" + "\n".join(f"- {cited[0]}" for cited in others[:3])

    def judge(self, prompt):
        numbers = re.findall(r"^(\d+)\. ", prompt.partition("\nSentences:")[2], re.MULTILINE)
        return {"supported": list(map(int, numbers)), "unsupported": []}

    def patch(self, prompt):
        return {"fixes": []}

    def review(self, prompt):
        return {"gaps": []}

    def podcast(self, prompt):
        def exchange(*turns):
            return {"turns": [{"host": n % 2 + 1, "text": t, "facts": f} for n, (t, f) in enumerate(turns)]}

        facts = re.findall(r"^(\d+)\. (?:\([^)]*\) )*(.*)$", prompt.partition("<draft>")[2], re.MULTILINE)
        told = [exchange(("What does the report say?", []), (text, [int(number)])) for number, text in facts]
        return {"title": "A talk", "exchanges": [exchange(("Welcome.", [])), *told, exchange(("Goodbye.", []))]}

    def podcast_check(self, prompt):
        return {"unsupported": []}

    def revise(self, prompt):
        return sentences(prompt)[-1][-1]

    def recall(self, prompt):
        return "Tidal stations turn the rise and fall of the sea into power."
