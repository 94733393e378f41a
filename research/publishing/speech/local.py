"""Speech from Piper. It runs in a process of its own, which returns its memory and can be stopped at once."""

import asyncio
import json
import sys
from collections.abc import AsyncGenerator, Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

from research.errors import ResearchError
from research.messages import msg
from research.publishing.speech.recording import Clip
from research.publishing.speech.types import SpeechSettings, Turn
from research.publishing.speech.voices import fetch_voice, voices_for

PROGRAM = Path(__file__).with_name("piper_process.py")
LINE_SECONDS = 600


async def piper_clips(
    turns: list[Turn], language: str, settings: SpeechSettings, on_progress: Callable[[str], None]
) -> AsyncGenerator[Clip, None]:
    if not find_spec("piper"):
        raise ResearchError(
            msg(
                "Audio needs a speech engine. To install Piper, start Deertrail with `make run EXTRAS=speech`, or run "
                "`pip install '.[speech]'` in its folder if pip installed it. Or set SPEECH_BASE_URL to an "
                "OpenAI-compatible speech endpoint."
            )
        )
    models = [await fetch_voice(name, settings, on_progress) for name in voices_for(language, settings)]
    job = {"models": list(map(str, models)), "turns": [(turn.host, turn.text) for turn in turns]}
    with TemporaryFile() as request, TemporaryFile() as log:
        request.write(json.dumps(job).encode())
        request.seek(0)
        # With -P the program's folder stays off the path, where our html.py would hide Python's.
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", PROGRAM, stdin=request, stdout=asyncio.subprocess.PIPE, stderr=log
        )
        assert process.stdout
        try:
            for _ in turns:
                async with asyncio.timeout(LINE_SECONDS):
                    size = int.from_bytes(await process.stdout.readexactly(4))
                    wav = await process.stdout.readexactly(size)
                yield [wav]
        except (asyncio.IncompleteReadError, TimeoutError) as error:
            log.seek(0)
            cause = log.read().decode(errors="replace").strip().rpartition("\n")[2][:300] or msg("it gave no reason")
            raise ResearchError(
                msg(
                    "Piper stopped (%(cause)s). If a voice is damaged, delete it from %(folder)s and try again.",
                    cause=cause,
                    folder=settings.folder,
                )
            ) from error
        finally:
            if process.returncode is None:
                process.kill()
            await process.communicate()
