import asyncio
import threading

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction

from research.db.database import close_database, in_company, in_database


async def written_together(names):
    """While the database's thread is busy, so that all of them wait. A name with a "!" fails after its write."""
    order, free = [], threading.Event()

    @transaction.atomic(savepoint=False)
    def write(name):
        User.objects.create(username=name)
        if "!" in name:
            raise ValueError(name)
        order.append("write")
        transaction.on_commit(lambda: order.append("commit"))

    writes = [in_database(free.wait), *(in_company(lambda name=name: write(name)) for name in names)]
    asyncio.get_running_loop().call_later(0.01, free.set)
    _, *outcomes = await asyncio.gather(*writes, return_exceptions=True)
    stored = await in_database(lambda: sorted(User.objects.values_list("username", flat=True)))
    await close_database()
    return outcomes, stored, order


@pytest.mark.django_db(transaction=True)
async def test_writes_that_wait_share_a_commit_on_sqlite():
    _, stored, order = await written_together(["a", "b"])
    assert stored == ["a", "b"]
    assert order == (
        ["write", "write", "commit", "commit"] if connection.vendor == "sqlite" else ["write", "commit"] * 2
    )


@pytest.mark.django_db(transaction=True)
async def test_a_write_that_fails_takes_no_other_with_it():
    outcomes, stored, _ = await written_together(["a", "b!", "c"])
    assert [outcome and str(outcome) for outcome in outcomes] == [None, "b!", None]
    assert stored == ["a", "c"]
