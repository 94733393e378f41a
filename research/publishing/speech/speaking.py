"""A podcast's script as one MP3 in two voices. Cheap to import: an engine is loaded when it has to speak."""

import asyncio
import re
from collections.abc import Callable
from contextlib import aclosing

from research.errors import ResearchError
from research.messages import msg
from research.publishing.speech.recording import encode, seconds
from research.publishing.speech.types import Audio, SpeechSettings, Turn
from research.publishing.text import one_line
from research.report.report import Script


async def speak(script: Script, language: str, settings: SpeechSettings, on_progress: Callable[[str], None]) -> Audio:
    speakers = list(dict.fromkeys(line.speaker for line in script.lines))
    turns = {
        index: Turn(speakers.index(line.speaker) % 2, one_line(line.content))
        for index, line in enumerate(script.lines)
        if re.search(r"[^\W_]", line.content)
    }
    if not turns:
        raise ResearchError(msg("The podcast's script has no words to speak. Make the podcast again."))
    if settings.base_url:
        from research.publishing.speech.endpoint import endpoint_clips

        clips = endpoint_clips(list(turns.values()), settings)
    else:
        from research.publishing.speech.local import piper_clips

        clips = piper_clips(list(turns.values()), language, settings, on_progress)
    mp3, starts = bytearray(), []
    async with aclosing(clips):
        for index in range(len(script.lines)):
            starts.append(round(seconds(len(mp3)), 2))
            if index in turns:
                mp3 += await asyncio.to_thread(encode, await anext(clips))
                on_progress(msg("Recorded line %(line)s of %(lines)s", line=index + 1, lines=len(script.lines)))
    return Audio(bytes(mp3), starts)
