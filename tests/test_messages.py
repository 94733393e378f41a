"""A message keeps its code and values wherever it is stored, and is plain English to whoever does not ask."""

import copy
import json

import pytest
from pydantic import TypeAdapter

from research.errors import ResearchError
from research.evidence.sources import Source
from research.messages import counted, dumps, edited, loads, msg, packed, series, unpacked, worded
from research.models import Event, Query


class Shouting:
    def gettext(self, code):
        return code.replace("was not read", "WAS NOT READ")

    def ngettext(self, singular, plural, count):
        return "%(count)s PAGES"


def nested(name="100% a.pdf"):
    cause = ResearchError(series([counted("%(count)s page", "%(count)s pages", 2), "", "%(own)s"], ", "))
    return msg("%(name)s was not read: %(cause)s", name=name, cause=cause)


ENGLISH, SHOUTED = "100% a.pdf was not read: 2 pages, %(own)s", "100% a.pdf WAS NOT READ: 2 PAGES, %(own)s"


def through_a_step(message):
    adapter = TypeAdapter(Source)
    return adapter.validate_json(adapter.dump_json(Source(key="a", title="", reason=message), round_trip=True)).reason


@pytest.mark.parametrize(
    "carry",
    [
        copy.deepcopy,
        through_a_step,
        lambda message: edited(nested("secret a.pdf"), lambda text: text.replace("secret", "100%")),
        lambda message: str(ResearchError(message)),
        lambda message: loads(dumps(message)),
        lambda message: unpacked(json.loads(json.dumps(packed({"a": [message]}))))["a"][0],
        lambda message: Source(key="a", title="", reason=message).model_dump()["reason"],
    ],
)
def test_a_message_is_worded_after_any_journey(carry):
    arrived = carry(nested())
    assert (arrived, worded(arrived, Shouting())) == (ENGLISH, SHOUTED)


def test_programs_get_english():
    source = Source(key="a", title="", reason=nested())
    assert json.loads(source.model_dump_json())["reason"] == json.loads(json.dumps(source.reason)) == ENGLISH
    assert counted("%(count)s page", "%(count)s pages", 1) == "1 page"


@pytest.mark.parametrize("plain", ["", "100% plain", dumps(nested()), '{"$message" and so on'])
def test_columns_keep_messages_and_leave_plain_text_alone(admin_user, plain):
    query = Query.objects.create(owner=admin_user, question="?", error=plain, notices=[plain, nested()])
    Event.objects.create(query=query, sequence=1, type="log", data={"message": nested(), "own": {"$message": 1}})
    query.refresh_from_db()
    assert worded([query.error, *query.notices], Shouting()) == [plain, plain, SHOUTED]
    assert worded(query.events.get().data, Shouting()) == {"message": SHOUTED, "own": {"$message": 1}}
    Query.objects.update(error=nested())
    assert worded(Query.objects.values_list("error", flat=True).get(), Shouting()) == SHOUTED
