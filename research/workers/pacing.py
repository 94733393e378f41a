"""Turns at rate-limited services, shared by every process and machine."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from research.db.database import in_database
from research.models import Pace


async def take_turn(service: str, interval: float) -> float:
    """Returns how many seconds to wait before asking the service."""
    return await in_database(reserve_turn, service, interval)


@transaction.atomic
def reserve_turn(service: str, interval: float) -> float:
    pace, _ = Pace.objects.select_for_update().get_or_create(service=service, defaults={"next_turn": timezone.now()})
    now = timezone.now()
    turn = max(now, pace.next_turn)
    pace.next_turn = turn + timedelta(seconds=interval)
    pace.save()
    return (turn - now).total_seconds()
