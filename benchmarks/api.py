"""Sends schemathesis's requests, valid and invalid, to every route of the real `serve`, mostly with real ids.

    unshare -rn sh -c 'ip link set lo up; python -m benchmarks.api [--postgresql] [--examples 60] [--only NAME]'

Generated requests hold addresses, so give it no network but loopback. The work that a request asks for is carried
out, and then the database is put back. A finding is a server error, no answer within a minute, an answer that does
not match the API's document, or work that ends in an unexpected error.
"""

import argparse
import random
import re
import signal
import sys
from collections import Counter

import schemathesis
from django.apps import apps
from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from benchmarks.scratch import scratch_portal
from tests.doubles.pages import PAGES, QUESTION
from tests.doubles.search import Web

LEASE = "The Marrow Bay tidal station has a rent of 400 euros.\n\nThe tenant may keep pets."


def carry_out():
    """Does all that waits, which the user's quota keeps from the workers. Returns the unexpected errors."""
    from research.models import Job, Query
    from research.workers.inline import run_inline

    for job in Job.objects.filter(query__isnull=False, error="").exclude(query__question="Waiting?"):
        run_inline(job)
    return [*Job.objects.filter(error__contains="unexpected"), *Query.objects.filter(error__contains="unexpected")]


def furnish(web):
    """Returns a token, the ids by the words before them in a path, and values for fields that name something."""
    from django.contrib.auth.models import User
    from django.test import Client

    from portal.accounts.tokens import create_token
    from research import models
    from research.library.own_files import add_all, earlier_versions, library_of
    from tests.doubles.library import upload

    owner, _ = (User.objects.create_user(name) for name in ("owner", "colleague"))
    models.Quota.objects.create(user=owner, concurrency=0, daily_runs=10**6)
    token = create_token(owner, "benchmark")
    client = Client(HTTP_AUTHORIZATION=f"Bearer {token}", HTTP_HOST="127.0.0.1")

    def send(path, method="post", **body):
        answer = getattr(client, method)(f"/api/v1/{path}", body, "application/json")
        assert answer.status_code < 300, answer.text
        assert not carry_out()
        return answer.json()

    for text in ("An earlier lease.", LEASE):
        add_all(owner, [upload("lease.txt", text)])
    query = send("queries", question=QUESTION, depth="quick", library=True, web=True, podcast=True)["id"]
    collection = send("collections", name="Leases")["id"]
    send(f"queries/{query}/watch", "put", every="month")
    ids = {
        "queries": query,
        "grid": send("queries", question="Leases", columns=["Pets?", "Rent?"], library=True)["id"],
        "plan": send("queries", question=f"{QUESTION} Why?", review=True)["id"],
        "cancel": send("queries", question="Waiting?")["id"],
        "retry": send(f"queries/{send('queries', question='Waiting?', fresh=True)['id']}/cancel")["id"],
        "chat": send(f"queries/{query}/chat", message="How many turbines?")["turn"],
        "comments": send(f"queries/{query}/comments", section="summary", text="Good.")["id"],
        "members": send(f"queries/{query}/members", user="colleague")["id"],
        "seats": send(f"collections/{collection}/members", user="colleague")["id"],
        "collections": collection,
        "templates": send("templates", name="Memo", outline=["Facts"])["id"],
        "files": library_of(owner).get().pk,
        "restore": earlier_versions(owner).get().pk,
        "inbox": models.Notification.objects.filter(user=owner).first().pk,
        "sources": models.Source.objects.filter(query=query, kind="page").first().key,
    }
    send(f"queries/{query}/share")
    named = {"version": 1, "user": "colleague", "section": "section-0", "parent": query, "collection": collection}
    named["text"] = f"The station has 24 turbines. [1]\n\n## References\n\n1. {web.address('station')}"
    return token, ids, named | {"zone": "Asia/Shanghai", "language": "de", "template": "Memo", "workflow": "blog"}


def make_real(case, ids, named, chance):
    # Cases share these.
    case.path_parameters, case.query = dict(case.path_parameters or {}), dict(case.query or {})
    words = case.path.replace("{", "").replace("}", "").split("/")
    for name in case.path_parameters:
        before = words[len(words) - 1 - words[::-1].index(name) - 1]
        own = [word for word in words if word in ("grid", "plan", "cancel", "retry")] if before == "queries" else []
        own += ["restore"] if before == "files" and "restore" in words else []
        own += ["seats"] if before == "members" and "collections" in words else []
        if name != "format" and chance.random() < (0.97 if before == "queries" else 0.8):
            case.path_parameters[name] = 0 if name == "row" else ids.get([*own, before][0], 1)
    if isinstance(case.body, dict) and "question" in case.body and chance.random() < 0.7:
        # Or one of its many other fields is nearly always refused.
        kept = {name: value for name, value in case.body.items() if chance.random() < 0.2}
        case.body = kept | {"question": QUESTION + chance.choice(["", str(case.body["question"])])}
    if isinstance(case.body, dict) and case.path.endswith("factchecks") and chance.random() < 0.5:
        case.body = {"text": f"{case.body.get('text', '')} {named['text']}"}
    for fields in (case.body, case.query):
        if isinstance(fields, dict):
            fields.update({name: value for name, value in named.items() if name in fields and chance.random() < 0.7})
    places = [one for one in (case.path_parameters, case.query, case.body) if one and isinstance(one, dict)]
    if places and chance.random() < 0.25:
        fields = places[-1]
        name = chance.choice(sorted(fields))
        fields[name] = awkward(fields[name], chance, in_json=fields is case.body and "json" in case.media_type)


def awkward(value, chance, in_json):
    """What a schema allows and a database may not, which is seldom generated."""
    if isinstance(value, str):
        return value + chance.choice(["\0", "\ud800" if in_json else "\0", "\r\n", "a" * 300, "青" * 3000])
    if isinstance(value, list):
        return [awkward(one, chance, in_json) for one in value or ["a"]]
    return chance.choice([0, 2**15, 2**31, 2**63, 10**400]) if type(value) in (int, float) else value


def keep_database():
    """Returns a function that puts it back."""
    models = apps.get_models(include_auto_created=True)
    own = [one._meta for one in models if one._meta.app_label != "django_q" or one.__name__ == "Schedule"]
    tables = {
        one.db_table: ", ".join(f'"{field.column}"' for field in one.local_fields) for one in own if not one.proxy
    }
    del tables["research_worker"]
    with connection.cursor() as cursor:
        for table, columns in tables.items():
            cursor.execute(f"CREATE TABLE kept_{table} AS SELECT {columns} FROM {table}")

    @transaction.atomic
    def put_back():
        with connection.cursor() as cursor:
            for table, columns in tables.items():
                cursor.execute(f"DELETE FROM {table}")
                cursor.execute(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM kept_{table}")

    return put_back


def cases_of(operation, examples):
    cases = []
    for mode in schemathesis.GenerationMode:
        if mode == schemathesis.GenerationMode.POSITIVE or operation.body or operation.query:
            most = examples if operation.body or operation.query else examples // 4
            quietly = {"database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}

            @settings(max_examples=most, derandomize=True, phases=[Phase.generate], **quietly)
            @given(st.one_of(operation.as_strategy(generation_mode=mode)))
            def collect(case):
                cases.append(case)

            collect()
    return cases


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--examples", type=int, default=60, help="valid ones for each route, and as many invalid")
    parser.add_argument("--only", default="", help="a pattern for the operations' names")
    options, total, refusing, routes = parser.parse_args(), Counter(), [], 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with scratch_portal(web := Web(PAGES), postgresql=options.postgresql) as (_, portal):
        token, ids, named = furnish(web)
        with portal("serve") as served:
            put_back = keep_database()
            for found in schemathesis.openapi.from_url(f"{served.url}/api/v1/openapi.json").get_all_operations():
                if not re.search(options.only, name := found.ok().definition.raw["operationId"]):
                    continue
                outcomes, chance = Counter(), random.Random(name)
                for case in cases_of(found.ok(), options.examples):
                    make_real(case, ids, named, chance)
                    outcomes[attempt(case, served, token, put_back)] += 1
                print(f"{name}: {dict(outcomes)}")
                total, routes = total + outcomes, routes + 1
                refusing += [] if any(str(status).startswith("2") for status in outcomes) else [name]
    print(f"{total.total()} requests to {routes} routes: {dict(total)}\nNone succeeded at: {', '.join(refusing)}")
    sys.exit(bool(total["finding"]))


def attempt(case, served, token, put_back):
    seen, status = len(served.output), 0
    try:
        response = case.call(base_url=served.url, headers={"Authorization": f"Bearer {token}"}, timeout=60)
        status = response.status_code
        case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
        assert status >= 300 or case.method == "GET" or not carry_out(), "Its work met an unexpected error."
    except (Exception, schemathesis.core.failures.FailureGroup) as problem:
        sent = ascii([case.path_parameters, case.query, case.headers, case.body])
        print(f"FINDING {status} {case.method} {case.path} {sent:.600}\n{problem!r:.600}")
        print(served.output[seen:][-1500:])
        return "finding"
    finally:
        if case.method != "GET" and not 400 <= status < 500:
            put_back()
    return status


if __name__ == "__main__":
    main()
