"""Joins clips of speech into one MP3 as they come, so that only one clip at a time is held uncompressed."""

import io

import numpy as np
import soundfile
from numpy.typing import NDArray

from research.errors import ResearchError

# Piper's usual rate, which MP3 has too.
RATE = 22_050
PAUSE_SECONDS = 0.35
SILENCE = 0.001

# One line of the script, as one or more audio files.
Clip = list[bytes]


class Recording:
    def __init__(self) -> None:
        self.buffer = io.BytesIO()
        # At a constant bit rate, a browser seeks to the exact second.
        self.file = soundfile.SoundFile(
            self.buffer, "w", RATE, 1, format="MP3", bitrate_mode="CONSTANT", compression_level=0.6
        )
        self.seconds = 0.0

    def add(self, clip: Clip) -> None:
        samples = np.concatenate([*map(decode, clip), np.zeros(int(RATE * PAUSE_SECONDS), np.float32)])
        self.file.write(samples)
        self.seconds += len(samples) / RATE

    def finish(self) -> bytes:
        self.file.close()
        return self.buffer.getvalue()


def decode(data: bytes) -> NDArray[np.float32]:
    """In mono, at our rate, and as loud as every other clip."""
    try:
        channels, rate = soundfile.read(io.BytesIO(data), dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise ResearchError(
            "The speech engine's answer is not audio. Check that the speech address is that of an OpenAI-compatible "
            "API, which usually ends in /v1."
        ) from error
    samples = channels.mean(axis=1)
    peak = np.abs(samples).max(initial=0)
    if peak < SILENCE:
        raise ResearchError("The speech engine returned silence. Check that its voices speak the report's language.")
    times = np.arange(round(len(samples) * RATE / rate)) * (rate / RATE)
    return np.asarray(np.interp(times, np.arange(len(samples)), samples) * 0.85 / peak, np.float32)
