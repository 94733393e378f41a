from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from portal.accounts.tokens import create_token
from research.models import Query
from tests.doubles.history import stored_query

pytestmark = pytest.mark.django_db
# At this moment it is already the 2nd on Kiritimati, and still the 29th in Pago Pago.
NOW = datetime(2020, 3, 1, 10, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("zone", "day"),
    [
        ("Pacific/Kiritimati", "2020-03-02"),
        ("Pacific/Pago_Pago", "2020-02-29"),
        ("../x", "2020-03-01"),
        ("Asia", "2020-03-01"),
    ],
)
def test_a_question_has_the_browsers_date_also_by_token(owner, user, settings, monkeypatch, zone, day):
    settings.TIME_ZONE = "UTC"
    monkeypatch.setattr(timezone, "now", lambda: NOW)
    owner.cookies["time_zone"] = zone
    owner.post("/", {"question": "What happened today?", "depth": "quick"})
    script = Client(headers={"Authorization": f"Bearer {create_token(user, 'script')}"})
    script.post("/api/v1/queries", {"question": "And tonight?"}, "application/json")
    assert [str(query.day) for query in user.queries.all()] == [day, day]
    assert timezone.localdate() == NOW.date()


def test_dates_are_shown_in_the_readers_zone(owner, user):
    stored_query(user)
    Query.objects.update(created=NOW + timedelta(hours=2))
    owner.cookies["time_zone"] = "Pacific/Auckland"
    assert "March 2, 2020" in owner.get("/history/").text
