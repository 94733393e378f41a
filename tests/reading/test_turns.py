import asyncio

from research.reading.turns import MOST_PARSERS, PARSERS, Turns, reading_for


class Parsers:
    def __init__(self):
        self.turns, self.running = Turns(), []

    async def start(self, *users):
        tasks = [asyncio.create_task(self.parse(user)) for user in users]
        await asyncio.sleep(0)
        return tasks

    async def parse(self, user):
        reading_for.set(user)
        async with self.turns.take():
            self.running.append(user)
            try:
                await asyncio.Event().wait()
            finally:
                self.running.remove(user)


async def end(*tasks):
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    await asyncio.sleep(0)


async def test_a_second_user_starts_at_once_and_keeps_a_parser():
    parsers = Parsers()
    many = await parsers.start(*["busy"] * 20)
    few = await parsers.start("other", "other")
    assert parsers.running == [*["busy"] * PARSERS, "other"]
    await end(*many[:2])
    assert sorted(parsers.running) == ["busy", "busy", "other"]
    await end(many[2])
    assert sorted(parsers.running) == ["busy", "busy", "other"]
    await end(*many, *few)
    assert (parsers.turns.held.total(), parsers.turns.waiting) == (0, {})


async def test_many_users_start_no_more_than_the_most_parsers():
    parsers = Parsers()
    tasks = await parsers.start(*range(20))
    assert parsers.running == list(range(MOST_PARSERS))
    await end(tasks[0], tasks[MOST_PARSERS])
    assert parsers.running[-1] == MOST_PARSERS + 1
    await end(*tasks)
