"""Whether a watch tells a changed figure from changed boilerplate, on saved web pages.

    python -m benchmarks.watches FOLDER [--half tuning|blind] [--model]

FOLDER holds KEY.html.gz files and gold.json, which gives each KEY's main "text". A question is made from a sentence of
each page, answered from that page on a local web, and watched. Then the page is served with other boilerplate: new
advertisements, teasers and stamps, in the article and around it, and other numbers outside it. Then a figure that the
report cites is changed as well. Pages are used in turn, for other questions, until there are 50 of each.
With --model the reports are written by the scripted model of the tests.
"""

import argparse
import gzip
import json
import random
import re
import sys
from itertools import islice
from pathlib import Path

from lxml import html

from benchmarks.scratch import scratch_portal
from research.text.sentences import spans
from tests.doubles.search import Web
from tests.doubles.server import Response

CASES, LEAST_FOUND = 50, 48
FIGURE = re.compile(r"(?<![\w.,:/-])\d{2,4}(?![\w:/-]|[.,]\d)")
ADVERTISEMENTS = [
    "Advertisement: Save {n}% on garden furniture this weekend only.",
    "Sponsored: {n} reasons why travellers love the new Kestrel card.",
    "Get {n}% off your first order of Brightleaf coffee with the code WAKE{n}.",
    "Refinance today and pay as little as ${n} a month.",
    "Our winter sale ends in {n} hours, so do not miss out!",
    "Subscribe now for ${n} and keep reading about {topic}.",
    "{n} people are reading about {topic} right now.",
    "Try our app free for {n} days and never miss a story on {topic}.",
    "Readers who follow {topic} also liked these {n} stories.",
    "Mattresses from ${n}9, delivered to your door.",
    "ADVERTISEMENT - Fly to Lisbon from {n} euros each way.",
    "Hungry? {n} restaurants near you deliver tonight.",
    "Support independent journalism on {topic} from ${n} a year.",
    "Join {n},000 subscribers who get our {topic} briefing every morning.",
    "The Norrland watch: {n} days of battery, one small price.",
    "Trending: {n} things you never knew about {topic}",
]
STAMPS = [
    "Last updated: {n} March 2027",
    "This page was generated on 2027-03-{n} at 04:{n} UTC.",
    "{n}1 views",
    "Page served in 0.{n} seconds.",
    "Today is Monday, March {n}, 2027.",
]
# For the blind half. The rules were not fitted to these.
OTHER_ADVERTISEMENTS = [
    "Car insurance too dear? Drivers save ${n}0 a year by switching.",
    "Paid post: How {n} small firms cut their energy bills in half.",
    "Learn Spanish in {n} minutes a day with Parlo.",
    "Become a member for ${n} a month and read all our coverage of {topic}.",
    "Only {n} seats left for the spring cruise. Book yours.",
    "Sign up for the {topic} newsletter and get {n} stories a week.",
    "Solar panels at {n}% below list price, fitted in a day.",
]
OTHER_STAMPS = ["Posted {n} minutes ago", "Revised on April {n}, 2027", "Visitors online: {n}", "{n} comments"]


def questions_of(text):
    """The longer words of each sentence that has a figure."""
    sentences = [text[start:end] for start, end in spans(text, "en")]
    words = [re.findall(r"[^\W\d]{4,}", one) for one in sentences if FIGURE.search(one) and 60 < len(one) < 300]
    return [f"What is said about {' '.join(some[:7])}?" for some in words if len(some) >= 7]


def dressed(page, main_text, topic, chance, blind):
    """The page as it might be served on another day."""
    tree = html.fromstring(page)
    advertisements, stamps = (OTHER_ADVERTISEMENTS, OTHER_STAMPS) if blind else (ADVERTISEMENTS, STAMPS)
    own = "".join(main_text.split())
    inside = [one for one in tree.iter("p") if len(text := "".join(one.text_content().split())) > 60 and text in own]
    for element in tree.iter("a", "span", "time", "li", "div"):
        is_prose = len(element.text_content()) > 80 or any(one.tag == "p" for one in element.iterancestors())
        if element.text and not is_prose and "".join(element.text.split()) not in own:
            element.text = re.sub(r"\d", lambda _: str(chance.randint(1, 9)), element.text)

    def made(tag, patterns):
        element = html.Element(tag)
        element.text = chance.choice(patterns).format(n=chance.randint(10, 28), topic=topic)
        return element

    for paragraph in chance.sample(inside, min(3, len(inside))):
        paragraph.addnext(made("p", advertisements))
    for paragraph in inside[-1:]:
        paragraph.addnext(made("p", stamps))
    tree.body.extend([made("aside", advertisements), made("footer", stamps)])
    return html.tostring(tree, encoding="unicode")


def with_other_figure(page, result, main_text, chance):
    """The page, the figure and what it became. None if no figure of a claim can be found in the markup."""
    shown = html.fromstring(page).body.xpath(".//text()[not(parent::script)]")
    for claim in chance.sample(result["claims"], len(result["claims"])):
        for match in FIGURE.finditer(text := claim["text"]):
            context = text[max(match.start() - 12, 0) : match.end() + 12]
            if claim["citations"] and context in page and context in main_text and any(context in one for one in shown):
                other = str(int(match[0]) + chance.randint(1, 9))
                changed = (
                    text[max(match.start() - 12, 0) : match.start()] + other + text[match.end() : match.end() + 12]
                )
                return page.replace(context, changed), match[0], other
    return None


def trials(folder, keys, web, use_model, blind):
    from research.flow.options import Options
    from research.runs.results import result_of
    from research.runs.submit import Submission, command_line_owner, submit
    from research.watches import keeping, reruns
    from research.workers.inline import run_inline

    def carried_out(query, page):
        web.add("page", Response(page))
        run_inline(query.jobs.get())
        query.refresh_from_db()
        return result_of(query)

    gold = json.loads((folder / "gold.json").read_bytes())
    asked = {key: questions_of(gold[key]["text"]) for key in keys}
    for turn, key in ((turn, key) for turn in range(9) for key in keys if turn < len(asked[key])):
        chance, text, question = random.Random(f"{key}{turn}"), gold[key]["text"], asked[key][turn]
        saved = re.sub(r"^<\?xml.*?>", "", gzip.decompress((folder / f"{key}.html.gz").read_bytes()).decode())
        topic, options = " ".join(question.split()[4:6]), Options(depth="quick", no_model=not use_model)
        web.pages["/page"] = (question, question)
        query = submit(Submission(command_line_owner(), question, options, fresh=True, inline=True)).query
        first = carried_out(query, dressed(saved, text, topic, chance, blind))
        if not (changed := with_other_figure(dressed(saved, text, topic, chance, blind), first, text, chance)):
            continue
        watch, (page, was, now) = keeping.ensure_watch(query), changed
        same = carried_out(reruns.rerun(watch, inline=True), dressed(saved, text, topic, chance, blind))
        other = carried_out(reruns.rerun(watch, inline=True), page)
        found = any(was in (one["before"] or "") and now in (one["after"] or "") for one in other["changes"] or [])
        if same["changes"] != [] or not found:
            print(f"{key[:8]} {question}\n  boilerplate: {same['changes']}\n  {was} → {now}: {other['changes']}")
        yield same["changes"] != [], same["usage"]["calls"], found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["tuning", "blind"], default="blind")
    parser.add_argument("--model", action="store_true")
    given = parser.parse_args()
    keys = sorted(json.loads((given.folder / "gold.json").read_bytes()))[given.half == "blind" :: 2]
    with scratch_portal(web := Web()):
        outcomes = list(islice(trials(given.folder, keys, web, given.model, given.half == "blind"), CASES))
    alarms, calls, found = map(sum, zip(*outcomes, strict=True))
    print(f"only boilerplate changed: {alarms} of {len(outcomes)} report a change, with {calls} model calls")
    print(f"a cited figure changed: {found} of {len(outcomes)} report it")
    sys.exit(bool(alarms or calls or found < LEAST_FOUND))


if __name__ == "__main__":
    main()
