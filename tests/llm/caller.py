"""What the tests of the model client share."""

from pydantic import BaseModel

from research.llm.client import Models
from research.llm.tokens import estimate_tokens
from research.llm.types import ModelSettings

KEY = "key-0123456789abcdefghij"
SENTENCE = "The tide turns twice a day along this coast. "


class Plan(BaseModel):
    steps: list[str]


def short(room):
    return [{"role": "system", "content": "Reply in JSON."}, {"role": "user", "content": "Why tides?"}]


def filling(room, sentence=SENTENCE):
    """A prompt that takes all the room it is given."""
    return [{"role": "user", "content": sentence * ((room - 8) // estimate_tokens(sentence))}]


class Caller(Models):
    """One run's models, keeping what they report."""

    def __init__(self, server=None, **settings):
        self.records, self.notices, self.waits = [], [], []
        defaults = {"base_url": server.base_url if server else "", "model": "test-model"}
        super().__init__(
            ModelSettings(**defaults | settings),
            on_call=self.records.append,
            on_notice=self.notices.append,
            on_wait=self.waits.append,
        )

    async def ask(self, prompt=short, **options):
        """Without the room that the prompt was packed to, so that replies can be compared."""
        reply = await self.complete("planner", prompt, **options)
        return reply.model_copy(update={"room": None})
