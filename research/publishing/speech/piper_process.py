"""The program that runs Piper: a job as JSON on stdin; for each turn, a WAV file after its length on stdout."""

import io
import json
import os
import sys
import wave

# Where a language has one voice, the second host gets it played this much slower, and so lower.
LOWER = 0.86


def main() -> None:
    job = json.load(sys.stdin)
    # Whatever a library prints must not end up among the audio.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    from piper import PiperVoice, SynthesisConfig

    voices = [PiperVoice.load(model) for model in job["models"]]
    for host, text in job["turns"]:
        voice = voices[host % len(voices)]
        pitch = LOWER if host >= len(voices) else 1
        rate = voice.config.sample_rate
        chunks = voice.synthesize(text, SynthesisConfig(length_scale=voice.config.length_scale * pitch))
        pause = bytes(2 * (rate // 6))
        wav = wav_file(pause.join(chunk.audio_int16_bytes for chunk in chunks), round(rate * pitch))
        output.write(len(wav).to_bytes(4) + wav)
        output.flush()


def wav_file(samples: bytes, rate: int) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples)
    return buffer.getvalue()


if __name__ == "__main__":
    main()
