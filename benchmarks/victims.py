"""The kinds of work that `kills` interrupts. Each has one piece in hand at a time, and knows what it must come to."""

import json
import re
from collections import Counter
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Sum
from django.utils import timezone
from django_q.models import Schedule

from research.flow.options import Options
from research.handover import chat
from research.library.own_files import add_all, library_of
from research.models import Entry, Job, Part, Usage, Vectors
from research.report.columns import Column
from research.runs.results import result_of
from research.runs.submit import Submission, submit
from research.watches import keeping
from research.watches.reruns import ask_for_due
from tests.doubles.analyst import id_of
from tests.doubles.library import upload
from tests.doubles.pages import QUESTION

# These come as often as an attempt has something to say, or count parallel work in the order that it ends.
UNCOUNTED_EVENTS = ("draft", "usage", "log")


class Work:
    """The first piece is left alone, and the `outcome` of every later one must be the same."""

    def __init__(self, web, model):
        self.web, self.model = web, model
        self.user = User.objects.create_user(type(self).__name__)
        self.number = 0
        self.calls = 0

    def prepare(self):
        pass

    def jobs(self):
        return Job.objects.filter(query__owner=self.user).exclude(kind=Job.DELIVERY)

    def is_finished(self):
        return not self.jobs().filter(error="").exists()

    def ask(self, question, files=(), **options):
        uploads = [upload(name, text) for name, text in dict(files).items()]
        return submit(Submission(self.user, question, Options(depth="quick", **options), uploads, fresh=True)).query

    def newly_billed(self):
        before, self.calls = self.calls, Usage.objects.filter(user=self.user).aggregate(all=Sum("calls"))["all"] or 0
        return self.calls - before

    def account_of(self, query):
        query.refresh_from_db()
        prompts = Counter(map(json.dumps, query.calls.values_list("messages", flat=True)))
        sequences = list(query.events.values_list("sequence", flat=True))
        return {
            "status": (query.status, query.error),
            "events without a gap": sequences == list(range(1, query.sequence + 1)),
            "events": Counter(query.events.exclude(type__in=UNCOUNTED_EVENTS).values_list("type", flat=True)),
            "steps": sorted(query.steps.values_list("key", flat=True)),
            "calls made again": prompts.total() - len(prompts),
            "calls": (prompts.total(), query.call_count, self.newly_billed()),
            "versions": query.versions.count(),
            "notifications": list(query.notifications.values_list("kind", flat=True)),
            "report": query.report and re.sub(r"\d{4}-\d\d-\d\d", "", query.report.markdown),
        }

    def outcome(self):
        return self.account_of(self.query)


class Run(Work):
    def start(self):
        self.query = self.ask(QUESTION)


class Sweep(Work):
    def start(self):
        def agreement(firm):
            clauses = [f"{n}. Firm {firm} keeps ledger {n}" + ", and checks it with care" * 18 + "." for n in range(12)]
            return "\n\n".join([f"Nobody shall solicit the employees of Firm {firm}.", *clauses])

        self.query = self.ask("May we hire their employees?", {f"firm-{n}.txt": agreement(n) for n in range(8)})

    def outcome(self):
        assert len(self.model.answer.prompts("sweep")) > 1, "The files are too short to be swept."
        return super().outcome()


class Grid(Work):
    def start(self):
        leases = {f"{n}.txt": f"Flat {n} has a rent of {n}00 euros.\n\nThe tenant may keep pets." for n in range(3, 9)}
        columns = (Column(question="May we keep pets?"), Column(question="How high is the rent?"))
        self.query = self.ask("Review the leases", leases, columns=columns)

    def outcome(self):
        return super().outcome() | {
            "cells": re.findall(r"'(?:status|text)': '.*?'", str(result_of(self.query)["grid"]))
        }


class Chat(Work):
    def prepare(self):
        self.query = self.ask(QUESTION)
        # In other words than the source's, so that the judge is called too.
        self.model.answer.on("chat", lambda prompt: f"In all, 24 turbines work there. [{id_of(prompt, 'turbines')}]")

    def start(self):
        self.newly_billed()
        chat.forget(self.query, self.user)
        self.turn = chat.send(self.query, self.user, "How many turbines?")

    def outcome(self):
        self.turn.refresh_from_db()
        answer = chat.answer_of(self.turn)
        return {
            "errors": list(self.jobs().values_list("error", flat=True)),
            "answer": answer and [sentence.model_dump() for sentence in answer.sentences()],
            "calls": (self.turn.calls, self.newly_billed()),
        }


class Watch(Work):
    """Before each rerun the cited figure changes, and the watch's time comes."""

    def show(self, metres):
        self.web.pages["/viaduct"] = ("Kestrel viaduct", f"Kestrel viaduct spans {metres} metres across Orrin gorge.")

    def prepare(self):
        self.show(100)
        self.watched = self.ask("Kestrel viaduct spans what?")

    def start(self):
        self.newly_billed()
        if not self.number:
            self.watched.refresh_from_db()
            self.watch = keeping.start(self.watched, "week", monthly_cost_usd=1000)
        self.show(101 + self.number)
        self.due = timezone.now()
        Schedule.objects.filter(pk=self.watch.schedule_id).update(next_run=self.due)
        # The workers would do this within 30 seconds.
        ask_for_due()

    def jobs(self):
        return super().jobs() | Job.objects.filter(kind=Job.WATCH)

    def reruns(self):
        return self.watch.reruns.filter(created__gte=self.due)

    def is_finished(self):
        is_overdue = timezone.now() > self.due + timedelta(minutes=5)
        return (self.reruns().exists() or is_overdue) and super().is_finished()

    def outcome(self):
        if len(reruns := list(self.reruns())) != 1:
            return {"reruns": len(reruns)}
        account = self.account_of(reruns[0])
        account["steps"] = sorted(re.sub(r"/[0-9a-f]{10}$", "", key) for key in account["steps"])
        account["changes"] = [(change["before"], change["after"]) for change in result_of(reruns[0])["changes"] or []]
        account |= {name: self.as_at_first(str(account[name])) for name in ("report", "changes")}
        return account | {"reruns": 1}

    def as_at_first(self, text):
        return re.sub(r"(\d+)\** metres", lambda found: f"{int(found[1]) - self.number} metres", text)


class Index(Work):
    def start(self):
        self.folder = f"batch{self.number:04}"
        texts = {f"{self.folder}-{n}.txt": f"Valve {n} of {self.folder} is tightened to {n}5 Nm." for n in range(5)}
        _, refusals = add_all(self.user, [upload(name, text) for name, text in texts.items()])
        assert not refusals

    def jobs(self):
        return Job.objects.filter(kind=Job.INDEX)

    def outcome(self):
        files = library_of(self.user).filter(name__startswith=self.folder)
        parts = Part.objects.filter(document__in=files).values_list("text", flat=True)
        return {
            "errors": list(self.jobs().values_list("error", flat=True)),
            "entries": list(Entry.objects.filter(document__in=files).values_list("problem", flat=True)),
            "parts": sorted(text.replace(self.folder, "") for text in parts),
            "vectors": Vectors.objects.filter(document__in=files).count(),
            "embedded again": [name for name in self.model.embedded_again if self.folder in name],
        }


KINDS = {"run": Run, "sweep": Sweep, "grid": Grid, "indexing": Index, "chat": Chat, "watch": Watch}
