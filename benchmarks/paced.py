"""One loopback process that plays the model, the search service and twenty sites, with fixed delays.

python -m benchmarks.paced PORT

It is asyncio, where the tests' doubles are threads, so that it takes little of the CPU that is being measured.
"""

import asyncio
import json
import random
import re
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from tests.doubles.analyst import Analyst, passages, question_in, task_of
from tests.doubles.model import delta, prompt_of, sse

CALL_SECONDS, TOKENS_A_SECOND, SEARCH_SECONDS, PAGE_SECONDS = 0.5, 100, 0.3, 0.2
REPORT_TOKENS, PAGE_CHARACTERS, CHARACTERS_A_TOKEN = 800, 12_000, 4
# A stream has one event a token, and they are sent in groups this far apart.
FLUSH_SECONDS = 0.05
TOPICS = ("turbines", "costs", "wildlife", "permits")
FURTHER_TOPICS = ("history", "operators", "grid", "storage", "tourism", "repairs")
RESULTS, SITES = 5, 20
WORDS = re.findall(r"\b[a-z]{2,}\b", (Path(__file__).parents[1] / "docs/research.md").read_text(encoding="utf-8"))


def question(case):
    return f"What is known about tidal station case{case}?"


def paragraphs(topic, number):
    chance = random.Random(f"{topic} {number}")

    def sentence():
        words = [*chance.choices(WORDS, k=16), chance.choice([topic, "tidal", "station", "known"])]
        return " ".join(chance.sample(words, len(words))).capitalize() + "."

    return [" ".join(sentence() for _ in range(6)) for _ in range(PAGE_CHARACTERS // 580)]


class Writer(Analyst):
    """Writes as much as a real model would be asked to, in paraphrase, so that every sentence goes to the judge."""

    def plan(self, prompt):
        case, most = re.search(r"case\d+", question_in(prompt))[0], int(re.search(r"- steps: \d+ to (\d+)", prompt)[1])
        step = {"kind": "web", "when": None, "language": "en", "after": None}
        topics = (*TOPICS, *FURTHER_TOPICS)[:most]
        steps = [{"title": topic.capitalize(), "queries": [f"tidal {topic} {case}"], **step} for topic in topics]
        rest = {"items": [], "criteria": [], "calculate": False, "reply": ""}
        return {"task": "broad", "title": "The tidal station", "steps": steps, **rest}

    def read(self, prompt):
        searched = re.search(r"^Already searched: (.*)", prompt, re.MULTILINE)[1].split("; ")
        return {
            "passages": list(passages(prompt))[:8],
            "missing": "more",
            "queries": [f"{searched[0]} round{len(searched)}"],
        }

    def outline(self, prompt):
        ids, count = list(passages(prompt)), int(re.search(r"- (\d+) sections at most", prompt)[1])
        return {"sections": [{"heading": f"Part {n + 1}", "passages": ids[n::count]} for n in range(count)]}

    def section(self, prompt):
        quick = "Write connected paragraphs" not in prompt
        return " ".join(self.paraphrases(prompt, 0 if quick else int(re.search(r"in about (\d+) words", prompt)[1])))

    def summary(self, prompt):
        first, second, *points = self.paraphrases(prompt, 0, skip=3)
        return f"{first} {second}\n\n" + "\n".join(f"- {point}" for point in points)

    def paraphrases(self, prompt, words, skip=0):
        wanted = words * 6 or REPORT_TOKENS * CHARACTERS_A_TOKEN // (len(TOPICS) + 1)
        texts = [(id, text.split(". ")) for id, text in passages(prompt).items()]
        written = []
        for turn in range(skip, skip + 5):
            for id, sentences in texts:
                if sum(map(len, written)) + len(written) < wanted - 50:
                    kept = sentences[turn % len(sentences)].rstrip(".").partition(" ")[2]
                    written.append(f"Reportedly {kept} [{id}].")
        return written


class Services:
    def __init__(self, port):
        self.port, self.writer, self.texts = port, Writer(), {}
        self.counts, self.calls = Counter(), []

    async def serve(self, reader, writer):
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                size = re.search(rb"(?i)content-length: (\d+)", head)
                body = await reader.readexactly(int(size[1])) if size else b""
                await self.respond(urlsplit(head.split()[1].decode()), body, writer)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def respond(self, target, body, writer):
        if target.path.endswith("/chat/completions"):
            await self.complete(json.loads(body), writer)
        elif target.path == "/stats":
            send(writer, {**self.counts, "delays": self.calls})
            self.counts, self.calls = Counter(), []
        elif target.path.startswith("/page/"):
            await asyncio.sleep(PAGE_SECONDS)
            send(writer, self.page(*target.path.split("/")[2:]))
        elif query := parse_qs(target.query).get("q"):
            await asyncio.sleep(SEARCH_SECONDS)
            send(writer, self.search(query[0]))
        else:
            send(writer, "Not found", "404 Not Found")

    def search(self, query):
        self.counts["searches"] += 1
        topics = (*TOPICS, *FURTHER_TOPICS)
        topic = next((topic for topic in topics if topic in query), TOPICS[0])
        case, later = re.search(r"case\d+", query)[0], re.search(r"round(\d+)", query)
        first = RESULTS * int(later[1]) if later else 0
        sites = {n: 1 + (topics.index(topic) * RESULTS + n) % SITES for n in range(first, first + RESULTS)}
        results = [
            {"url": f"http://127.0.0.{site}:{self.port}/page/{case}/{topic}/{n}", "title": topic, "content": topic}
            for n, site in sites.items()
        ]
        return {"query": query, "results": results, "unresponsive_engines": []}

    def page(self, case, topic, number):
        self.counts["pages"] += 1
        if (topic, number) not in self.texts:
            self.texts[topic, number] = paragraphs(topic, number)
        # Every paragraph names its case, so that no run can reuse another's work on the text.
        body = "".join(f"<p>{text.replace(' ', f' {case} ', 1)}</p>" for text in self.texts[topic, number])
        title = f"Tidal {topic}, part {number}"
        return f"<html><head><title>{title}</title></head><body><article><h1>{title}</h1>{body}</article></body></html>"

    def answer(self, body):
        prompt = prompt_of(body)
        if (task := task_of(body)) != "other":
            self.writer.asked.clear()
            return task, self.writer(body)
        if "agent_role_prompt" in prompt:
            return "role", json.dumps({"server": "Research Agent", "agent_role_prompt": "You are a careful analyst."})
        if re.search(r"Write \d+ search queries", prompt):
            case = re.search(r"case\d+", prompt)[0]
            return "queries", json.dumps([f"tidal {topic} {case}" for topic in TOPICS[1:]])
        return "report", " ".join(paragraphs("report", 0))[: REPORT_TOKENS * CHARACTERS_A_TOKEN]

    async def complete(self, body, writer):
        task, text = self.answer(body)
        pieces = [text[start : start + CHARACTERS_A_TOKEN] for start in range(0, len(text), CHARACTERS_A_TOKEN)]
        sent = (len(prompt_of(body)) + len(json.dumps(body.get("response_format", "")))) // CHARACTERS_A_TOKEN
        usage = {"prompt_tokens": sent, "completion_tokens": len(pieces), "total_tokens": sent + len(pieces)}
        self.counts.update(calls=1, prompt_tokens=sent, completion_tokens=len(pieces))
        self.counts["report_tokens"] += len(pieces) * (task in ("section", "summary", "report"))
        self.calls.append((task, CALL_SECONDS + len(pieces) / TOKENS_A_SECOND))
        envelope = {"id": "c1", "created": 1, "model": body["model"], "object": "chat.completion.chunk"}
        loop = asyncio.get_running_loop()
        began = loop.time() + CALL_SECONDS
        if not body.get("stream"):
            await asyncio.sleep(self.calls[-1][1])
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
            send(writer, envelope | {"object": "chat.completion", "choices": [choice], "usage": usage})
            return
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n")
        group = round(FLUSH_SECONDS * TOKENS_A_SECOND)
        for start in range(0, len(pieces), group):
            await asyncio.sleep(began + min(start + group, len(pieces)) / TOKENS_A_SECOND - loop.time())
            writer.write(chunk(b"".join(sse(envelope | delta(piece)) for piece in pieces[start : start + group])))
        end = sse(envelope | delta(finish_reason="stop")) + sse(envelope | {"choices": [], "usage": usage})
        writer.write(chunk(end + sse("[DONE]")) + chunk(b""))


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def send(writer, body, status="200 OK"):
    kind, data = ("text/html; charset=utf-8", body) if isinstance(body, str) else ("application/json", json.dumps(body))
    writer.write(
        f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len(data.encode())}\r\n\r\n{data}".encode()
    )


async def main(port):
    hosts = [f"127.0.0.{site}" for site in range(1, SITES + 1)]
    server = await asyncio.start_server(Services(port).serve, hosts, port, backlog=1024)
    print("ready", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))
