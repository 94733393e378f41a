"""Speech from an OpenAI-compatible endpoint."""

import asyncio
import textwrap
from collections import deque
from collections.abc import AsyncGenerator

import httpx2

from research.errors import ResearchError
from research.llm.answer import decode
from research.llm.faults import fault_from, retry_after
from research.messages import msg
from research.publishing.speech.recording import Clip
from research.publishing.speech.types import SpeechSettings, Turn
from research.reading.http.agent import user_agent
from research.reading.http.transport import Transport

DEFAULT_MODEL = "tts-1"
DEFAULT_VOICES = ("nova", "onyx")
MAX_CHARACTERS = 4096
AT_ONCE = 3
TIMEOUT_SECONDS = 180
# Before the second and the third attempt, unless the server asks for another wait.
PAUSES, LONGEST_PAUSE = (0.5, 1), 60


async def endpoint_clips(turns: list[Turn], settings: SpeechSettings) -> AsyncGenerator[Clip, None]:
    """A clip for each turn, in order, with a few requests ahead."""
    headers = {"Authorization": f"Bearer {settings.api_key or 'none'}", "User-Agent": user_agent("")}
    client = httpx2.AsyncClient(
        base_url=settings.base_url, headers=headers, transport=Transport(settings.proxy), follow_redirects=True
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


async def clip(client: httpx2.AsyncClient, turn: Turn, settings: SpeechSettings) -> Clip:
    voices = settings.voices or DEFAULT_VOICES
    model, voice = settings.model or DEFAULT_MODEL, voices[turn.host % len(voices)]
    texts = textwrap.wrap(turn.text, MAX_CHARACTERS)
    return [await audio_of(client, text, model, voice, settings.api_key) for text in texts]


async def audio_of(client: httpx2.AsyncClient, text: str, model: str, voice: str, key: str) -> bytes:
    body, pauses = {"model": model, "voice": voice, "input": text, "response_format": "wav"}, list(PAUSES)
    while True:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                response = await client.post("audio/speech", json=body)
        except (httpx2.HTTPError, TimeoutError):
            silent = msg(
                "The speech endpoint at %(host)s did not answer. Check SPEECH_BASE_URL.", host=client.base_url.host
            )
            failure, wait = ResearchError(silent, retryable=True), None
        else:
            if response.is_success:
                return response.content
            failure, wait = refusal(response, model, voice, key), retry_after(response.headers)
        if not (failure.retryable and pauses):
            raise failure
        pause = pauses.pop(0)
        await asyncio.sleep(pause if wait is None else min(wait, LONGEST_PAUSE))


def refusal(response: httpx2.Response, model: str, voice: str, key: str) -> ResearchError:
    status = response.status_code
    if status in (401, 403):
        return ResearchError(
            msg("The speech endpoint rejected the key (HTTP %(status)s). Check SPEECH_API_KEY.", status=status)
        )
    fault = fault_from(status, decode(response.content), {})
    said = textwrap.shorten(fault.words.replace(key, "…") if key else fault.words, 200)
    passing = status >= 500 or status in (408, 409) or (status == 429 and "insufficient_quota" not in fault.details)
    check = msg(
        "Check SPEECH_BASE_URL, SPEECH_MODEL (%(model)s) and SPEECH_VOICES (%(voice)s), and your credit there.",
        model=model,
        voice=voice,
    )
    if response.url.host == "api.openai.com" and status in (400, 404, 410):
        check = msg(
            "OpenAI's speech models end on 2027-01-06. Unset SPEECH_BASE_URL to use Piper on this machine "
            "(the `speech` extra), or name another speech server. Until then, check SPEECH_MODEL and SPEECH_VOICES."
        )
    advice = msg("Try again later.") if passing else check
    return ResearchError(
        msg("The speech endpoint failed (%(said)s). %(advice)s", said=said, advice=advice), retryable=passing
    )
