"""Turns clips of speech into MP3. At a constant bit rate they can simply be joined, and a browser seeks exactly."""

import io
import wave
from array import array

import lameenc

from research.errors import ResearchError
from research.messages import msg

# Piper's usual rate. Every clip is brought to it, since players cannot change rate within a file.
RATE = 22_050
KILOBITS = 64
PAUSE_SECONDS = 0.3
# Of 32,767.
SILENCE = 30

# One line of the script, as one or more WAV files.
Clip = list[bytes]


def encode(clip: Clip) -> bytes:
    """The clip and a pause after it."""
    return b"".join(map(encode_wav, clip))


def seconds(mp3_bytes: int) -> float:
    return mp3_bytes * 8 / (KILOBITS * 1000)


def encode_wav(wav: bytes) -> bytes:
    samples, rate, channels = read(wav)
    if max(array("h", samples), default=0) < SILENCE:
        raise ResearchError(
            msg("The speech engine returned silence. Check that its voices speak the report's language.")
        )
    if channels > 1:
        samples = array("h", samples)[::channels].tobytes()
    encoder = lameenc.Encoder()
    encoder.silence()
    encoder.set_channels(1)
    encoder.set_in_sample_rate(rate)
    encoder.set_out_sample_rate(RATE)
    encoder.set_bit_rate(KILOBITS)
    encoder.set_quality(5)
    return bytes(encoder.encode(samples + bytes(2 * int(rate * PAUSE_SECONDS))) + encoder.flush())


def read(wav: bytes) -> tuple[bytes, int, int]:
    """The samples, their rate and the number of channels."""
    try:
        with wave.open(io.BytesIO(wav)) as file:
            if file.getsampwidth() != 2 or file.getframerate() < 8000:
                raise wave.Error("not 16-bit speech")
            samples = file.readframes(file.getnframes())
            return samples[: len(samples) // 2 * 2], file.getframerate(), file.getnchannels()
    except (wave.Error, EOFError) as error:
        raise ResearchError(
            msg(
                "The speech engine's answer is not 16-bit WAV audio. "
                "Check that SPEECH_BASE_URL is the address of an OpenAI-compatible API, which usually ends in /v1."
            )
        ) from error
