"""How fast Piper speaks a podcast, against the length of the audio.

python -m benchmarks.speech VOICE_FOLDER [--output FILE.mp3]
"""

import argparse
import asyncio
import os
import time
from pathlib import Path

from research.publishing.speech.recording import seconds
from research.publishing.speech.speaking import speak
from research.publishing.speech.types import SpeechSettings
from research.report.report import Line, Script

LINES = [
    "Welcome. Today we ask whether the office should replace its gas boiler with a heat pump.",
    "The short answer is yes. It would cut the heating bill by 38% and pay for itself in about seven years.",
    "That sounds good, but what does the equipment cost, and who could install it?",
    "Two companies made an offer. The cheaper one wants 31,200 pounds, including the work.",
    "Is there anything the report could not find out?",
    "One thing. No source says how loud the second machine is, so ask before you order.",
    "And how soon could the work begin?",
    "Installers are usually booked three months ahead. That is all for today. Thank you for listening.",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path)
    arguments = parser.parse_args()
    settings = SpeechSettings(folder=arguments.folder)
    lines = [Line(speaker=f"Host {index % 2 + 1}", content=text) for index, text in enumerate(LINES)]
    # Downloads the voices, which is not what is measured.
    asyncio.run(speak(Script(title="", lines=lines[:1]), "en", settings, print))
    start, cpu = time.perf_counter(), sum(os.times()[:4])
    audio = asyncio.run(speak(Script(title="", lines=lines), "en", settings, print))
    elapsed, cpu, length = time.perf_counter() - start, sum(os.times()[:4]) - cpu, seconds(len(audio.mp3))
    print(f"{length:.1f} s of audio in {elapsed:.1f} s, with {cpu:.1f} s of CPU; lines start at {audio.starts}")
    if arguments.output:
        arguments.output.write_bytes(audio.mp3)


if __name__ == "__main__":
    main()
