"""When a watch is next due. It is worked out on the user's own clock, which django-q2's repeats know nothing of."""

from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo


def next_time(every: str, first: date, at: time, zone: ZoneInfo, after: datetime) -> datetime:
    """A time that the clocks skip comes an hour later, and one that they repeat comes only the first time."""
    days = (after.astimezone(zone).date() + timedelta(days=number) for number in count())
    times = (datetime.combine(day, at, zone).astimezone(UTC) for day in days if is_due(every, first, day))
    return next(moment for moment in times if moment > after)


def is_due(every: str, first: date, day: date) -> bool:
    if every == "week":
        return day.weekday() == first.weekday()
    # A watch that began on the 31st runs on the last day of a shorter month, and then on the 31st again.
    return every == "day" or day.day == min(first.day, monthrange(day.year, day.month)[1])
