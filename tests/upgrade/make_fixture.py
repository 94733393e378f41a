"""Has a release store one of everything, and keeps that with what its API then answered.

git worktree add ../release COMMIT
cp tests/upgrade/*.py ../release/ && cd ../release && make test ARGS=--version EXTRAS=cluster
.venv/bin/python make_fixture.py ../deertrail/tests/upgrade/format-1
"""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

import httpx2
from outside import MODEL_KEY, PASSWORD, SEARCH_KEY, outside_services

from tests.doubles.pages import QUESTION
from tests.doubles.portal import ROOT, Portal, wait_until
from tests.doubles.postgresql import PostgreSQL
from tests.doubles.server import Response
from tests.doubles.speech import SpeechServer

ACCOUNTS = """
import json
from django.contrib.auth.models import User
from django.http import QueryDict
from portal.accounts.tokens import create_token
from research.admin.connection_form import ConnectionForm
from research.models import Quota

users = [User.objects.create_superuser("owner", "owner@example.org", {password!r})]
users += [User.objects.create_user(name, name + "@example.org", {password!r}) for name in ("editor", "reader")]
Quota.objects.create(user=users[2], daily_runs=0)
fields = QueryDict(mutable=True)
fields.update({connections!r})
form = ConnectionForm(fields)
assert form.is_valid(), form.errors
form.save()
print(json.dumps({{user.username: create_token(user, "scripts") for user in users}}))
"""
LEFT_IN_THE_QUEUE = """
from django.contrib.auth.models import User
from django_q.tasks import async_task
from research.flow.options import Options
from research.runs.submit import Submission, submit

owner = User.objects.get(username="owner")
print(submit(Submission(owner, "Who operates Marrow Bay?", Options(depth="quick"), [])).query.pk)
async_task("research.runs.worker.work")
"""
FILES = [
    ("rates.txt", b"The Marrow Bay mooring rate is 40 euros a night."),
    ("rates.txt", b"The Marrow Bay mooring rate is 45 euros a night."),
    ("visitors.csv", b"Year,Visitors\n2023,41000\n2024,48000\n"),
    ("青湾.md", "# 青湾\n\n青湾潮汐电站共有24台机组。".encode()),
]


class Caller:
    def __init__(self, portal, token):
        self.client = httpx2.Client(base_url=f"{portal.url}/api/v1", headers={"Authorization": f"Bearer {token}"})

    def __call__(self, path, body=None, method=None, **options):
        reply = self.client.request(method or ("GET" if body is None else "POST"), path, json=body, **options)
        assert reply.is_success, reply.text
        return reply.json()

    def ask(self, question, until="done", **fields):
        path = "/queries/" + self("/queries", {"question": question, "depth": "quick", **fields})["id"]
        wait_until(lambda: self(path)["status"] == until, 120, lambda: str(self(path)))
        return path


def shell(portal, code):
    done = portal.manage("shell", "--no-imports", "-c", code)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def use(portal, tokens, outside):
    owner, editor = Caller(portal, tokens["owner"]), Caller(portal, tokens["editor"])
    owner("/templates", {"name": "Board note", "outline": ["Output: the power it makes", "Cost"], "tone": "Plain"})
    files = [owner("/files", method="POST", files=[("files", file)])["items"][0]["id"] for file in FILES]
    report = owner.ask(QUESTION, template="Board note")
    change = {"version": 1, "text": "At peak, the Marrow Bay tidal station makes 240 megawatts of power."}
    owner(f"{report}/sentences/{owner(report)['claims'][0]['number']}", change, "PUT")
    wait_until(lambda: not owner(f"{report}/versions")["job"], 120)
    owner(report, {"title": "Station output"}, "PATCH")
    owner(f"{report}/podcast", {})
    wait_until(lambda: owner.client.get(f"{report}/podcast/audio").is_success, 120)
    on_files = owner.ask("What is the Marrow Bay mooring rate?", files=files[1:])
    for query in (report, on_files):
        owner(f"{query}/members", {"user": "editor", "role": "editor"})
    owner(f"{report}/members", {"user": "reader"})
    editor(f"{report}/comments", {"section": "summary", "text": "Is that the peak or the mean? 峰值？"})
    follow_up = editor.ask("How many visitors came in 2024?", parent=on_files.rpartition("/")[2])
    waiting = owner.ask("Is the Marrow Bay tidal station harming fish?", until="waiting", review=True)
    outside.web.add("/search", Response("Forbidden", 403))
    failed = owner.ask("What did the Gull Point wind farm cost?", until="failed")
    del outside.web.raw["/search"]

    paths = ["/files", "/templates", report, on_files, waiting, failed]
    paths += [f"{report}/{part}" for part in ("versions", "comments", "members", "podcast")]
    paths += [f"{query}/sources/{owner(query)['sources'][0]['key']}" for query in (report, on_files)]
    permalink = owner(f"{report}/share", {})["url"].removeprefix(portal.url)
    return {
        "tokens": tokens,
        "queries": {"report": report, "on_files": on_files, "waiting": waiting, "failed": failed},
        "permalink": permalink,
        "audio": hashlib.sha256(owner.client.get(f"{report}/podcast/audio").content).hexdigest(),
        "answers": {
            "owner": {path: owner(path) for path in paths},
            "editor": {path: editor(path) for path in ("/shared", follow_up)},
        },
    }


def fill(folder, **settings):
    with outside_services() as outside, SpeechServer() as speech:
        portal = Portal(folder, RESEARCH_ALLOW_PRIVATE="127.0.0.1", SPEECH_BASE_URL=speech.base_url, **settings)
        connections = {
            "OPENAI_BASE_URL": outside.model.base_url,
            "OPENAI_API_KEY": MODEL_KEY,
            "RESEARCH_MODEL": "gpt-5.4-mini",
            "RESEARCH_SEARCH": "searxng",
            "SEARXNG_URL": outside.web.url,
            "TAVILY_API_KEY": SEARCH_KEY,
        }
        tokens = json.loads(shell(portal, ACCOUNTS.format(password=PASSWORD, connections=connections)))
        with portal:
            facts = use(portal, tokens, outside)
        facts["queries"]["queued"] = "/queries/" + shell(portal, LEFT_IN_THE_QUEUE)
    return portal, json.dumps(facts, ensure_ascii=False, indent=1).replace(portal.url, "PORTAL")


def main(target):
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ZipFile(target / "sqlite.zip", "w", ZIP_LZMA) as archive:
        portal, facts = fill(Path(scratch, "data"))
        (portal.data_dir / "deertrail.log").unlink()
        assert portal.manage("backup", Path(scratch, "backup.zip")).returncode == 0
        assert not (portal.data_dir / "deertrail.sqlite3-wal").exists()
        for name in ("data/deertrail.sqlite3", "data/secret-key", "backup.zip"):
            archive.write(Path(scratch, name), name)
        archive.writestr("facts.json", facts)
    with tempfile.TemporaryDirectory() as scratch, PostgreSQL() as server:
        _, facts = fill(scratch, DATABASE_URL=server.url)
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", "--no-acl", server.url], text=True)
        with ZipFile(target / "postgresql.zip", "w", ZIP_LZMA) as archive:
            # Without psql's own commands, any driver can load it.
            archive.writestr("dump.sql", re.sub(r"^\\(un)?restrict .*\n", "", dump, flags=re.MULTILINE))
            archive.writestr("facts.json", facts)
    for page in ("api.md", "workflows.md", "search.md"):
        blocks = re.findall(r"^```\w+\n.*?^```\n", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
        (target / page).write_text("\n".join(blocks))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
