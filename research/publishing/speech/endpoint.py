"""Speech from an OpenAI-compatible endpoint."""

import asyncio
import textwrap
from collections import deque
from collections.abc import AsyncGenerator

import openai

from research.errors import ResearchError
from research.llm.faults import fault_from
from research.messages import msg
from research.publishing.speech.recording import Clip
from research.publishing.speech.types import SpeechSettings, Turn

DEFAULT_MODEL = "tts-1"
DEFAULT_VOICES = ("nova", "onyx")
MAX_CHARACTERS = 4096
AT_ONCE = 3
TIMEOUT_SECONDS = 180


async def endpoint_clips(turns: list[Turn], settings: SpeechSettings) -> AsyncGenerator[Clip, None]:
    """A clip for each turn, in order, with a few requests ahead."""
    client = openai.AsyncOpenAI(
        base_url=settings.base_url,
        # The package insists on a key, and would otherwise send the model's key from the environment.
        api_key=settings.api_key or "none",
        timeout=TIMEOUT_SECONDS,
        http_client=openai.DefaultAsyncHttpxClient(proxy=settings.proxy or None, trust_env=False),
    )
    pending: deque[asyncio.Task[Clip]] = deque()
    async with client:
        try:
            for turn in turns:
                pending.append(asyncio.create_task(clip(client, turn, settings)))
                if len(pending) == AT_ONCE:
                    yield await pending.popleft()
            while pending:
                yield await pending.popleft()
        finally:
            for task in pending:
                task.cancel()
            await asyncio.gather(*pending, return_exceptions=True)


async def clip(client: openai.AsyncOpenAI, turn: Turn, settings: SpeechSettings) -> Clip:
    voices = settings.voices or DEFAULT_VOICES
    model, voice = settings.model or DEFAULT_MODEL, voices[turn.host % len(voices)]
    try:
        return [
            (await client.audio.speech.create(model=model, voice=voice, input=text, response_format="wav")).content
            for text in textwrap.wrap(turn.text, MAX_CHARACTERS)
        ]
    except openai.APIStatusError as error:
        raise refusal(error, model, voice, settings.api_key) from error
    except openai.APIConnectionError as error:
        message = msg(
            "The speech endpoint at %(host)s did not answer. Check SPEECH_BASE_URL.", host=client.base_url.host
        )
        raise ResearchError(message, retryable=True) from error


def refusal(error: openai.APIStatusError, model: str, voice: str, key: str) -> ResearchError:
    status = error.status_code
    if status in (401, 403):
        return ResearchError(
            msg("The speech endpoint rejected the key (HTTP %(status)s). Check SPEECH_API_KEY.", status=status)
        )
    said = fault_from(status, error.body, {}).words
    said = textwrap.shorten(said.replace(key, "…") if key else said, 200)
    passing = status >= 500 or (status == 429 and error.code != "insufficient_quota")
    check = msg(
        "Check SPEECH_BASE_URL, SPEECH_MODEL (%(model)s) and SPEECH_VOICES (%(voice)s), and your credit there.",
        model=model,
        voice=voice,
    )
    if error.request.url.host == "api.openai.com" and status in (400, 404, 410):
        check = msg(
            "OpenAI's speech models end on 2027-01-06. Unset SPEECH_BASE_URL to use Piper on this machine "
            "(the `speech` extra), or name another speech server. Until then, check SPEECH_MODEL and SPEECH_VOICES."
        )
    advice = msg("Try again later.") if passing else check
    return ResearchError(
        msg("The speech endpoint failed (%(said)s). %(advice)s", said=said, advice=advice), retryable=passing
    )
