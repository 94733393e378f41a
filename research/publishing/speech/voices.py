"""Piper's voices: which ones speak a language, and their download on first use."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from research.errors import ResearchError, SettingsError
from research.messages import msg
from research.publishing.speech.types import SpeechSettings
from research.report.phrases import base_language

REPOSITORY = "https://huggingface.co/rhasspy/piper-voices"
NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
VOICES = {
    "ar": ("ar_JO-kareem-medium",),
    "de": ("de_DE-kerstin-low", "de_DE-thorsten-medium"),
    "en": ("en_US-ljspeech-medium", "en_US-john-medium"),
    "es": ("es_MX-claude-high", "es_ES-davefx-medium"),
    "fr": ("fr_FR-siwis-medium", "fr_FR-tom-medium"),
    "it": ("it_IT-paola-medium", "it_IT-riccardo-x_low"),
    "pt": ("pt_BR-faber-medium", "pt_BR-edresson-low"),
    "ru": ("ru_RU-irina-medium", "ru_RU-dmitri-medium"),
    "zh": ("zh_CN-huayan-medium",),
}


def voices_for(language: str, settings: SpeechSettings) -> tuple[str, ...]:
    """The operator's voices for this language come before ours."""
    code = base_language(language)
    for name in settings.voices:
        if not NAME.fullmatch(name):
            raise SettingsError(
                msg(
                    "%(name)s in SPEECH_VOICES is not the name of a Piper voice like en_US-john-medium.",
                    name=repr(name),
                )
            )
    voices = tuple(name for name in settings.voices if base_language(name) == code)[:2] or VOICES.get(code)
    if not voices:
        raise ResearchError(
            msg(
                "No Piper voice is set up for the language %(code)s. "
                "Add one from %(repository)s to SPEECH_VOICES, or set SPEECH_BASE_URL to an OpenAI-compatible "
                "speech endpoint.",
                code=repr(code),
                repository=REPOSITORY,
            )
        )
    return voices


async def fetch_voice(name: str, settings: SpeechSettings, on_progress: Callable[[str], None]) -> Path:
    """The path of the voice's model, which has its configuration beside it."""
    model = settings.folder / f"{name}.onnx"
    remote = NAME.sub(rf"{REPOSITORY}/resolve/main/\2/\1/\3/\4", name)
    by_hand = msg(
        "or save %(name)s and %(name)s.json from %(repository)s in %(folder)s.",
        name=model.name,
        repository=REPOSITORY,
        folder=settings.folder,
    )
    try:
        for path in (model.with_suffix(".onnx.json"), model):
            if not path.exists():
                await download(f"{remote}/{path.name}", path, settings.proxy, on_progress)
    except httpx2.HTTPStatusError as error:
        status = error.response.status_code
        message = msg(
            "The voice %(name)s could not be downloaded (HTTP %(status)s). Check its name, %(by_hand)s",
            name=name,
            status=status,
            by_hand=by_hand,
        )
        raise ResearchError(message, retryable=status >= 429) from error
    except httpx2.HTTPError as error:
        message = msg(
            "The voice %(name)s could not be downloaded (%(kind)s). Check the network, %(by_hand)s",
            name=name,
            kind=type(error).__name__,
            by_hand=by_hand,
        )
        raise ResearchError(message, retryable=True) from error
    except OSError as error:
        message = msg(
            "The voice %(name)s could not be saved (%(cause)s). Check the folder %(folder)s.",
            name=name,
            cause=error.strerror,
            folder=settings.folder,
        )
        raise ResearchError(message) from error
    return model


async def download(url: str, path: Path, proxy: str, on_progress: Callable[[str], None]) -> None:
    """The file appears only when it is whole, so an interrupted download is never taken for a voice."""
    path.parent.mkdir(parents=True, exist_ok=True)
    async with (
        httpx2.AsyncClient(proxy=proxy or None, follow_redirects=True, timeout=httpx2.Timeout(120, connect=10)) as web,
        web.stream("GET", url) as response,
    ):
        response.raise_for_status()
        size = int(response.headers.get("content-length", 0))
        with TemporaryDirectory(dir=path.parent) as scratch:
            partial = Path(scratch, path.name)
            with partial.open("wb") as file:
                reported = 0
                async for chunk in response.aiter_bytes():
                    file.write(chunk)
                    if (megabytes := file.tell() // 10**7 * 10) > reported:
                        reported = megabytes
                        on_progress(downloading(path.stem, megabytes, size))
            partial.replace(path)


def downloading(voice: str, megabytes: int, size: int) -> str:
    if not size:
        return msg("Downloading the voice %(voice)s: %(done)s MB", voice=voice, done=megabytes)
    return msg(
        "Downloading the voice %(voice)s: %(done)s of %(size)s MB",
        voice=voice,
        done=megabytes,
        size=round(size / 1e6),
    )
