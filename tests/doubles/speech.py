"""An OpenAI-compatible speech endpoint that hums instead of speaking."""

import io
import math
import wave
from array import array

from tests.doubles.server import Response, Server

SECONDS_A_CHARACTER = 0.01


def hum(seconds, rate=24_000, channels=1, volume=8000):
    period = array("h", (int(volume * math.sin(math.tau * (i // channels) / 100)) for i in range(100 * channels)))
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(period.tobytes() * round(seconds * rate / 100))
    return buffer.getvalue()


def streamed(wav):
    """A service that sends audio as it is made cannot know the sizes in the header."""
    return wav[:4] + b"\xff" * 4 + wav[8:40] + b"\xff" * 4 + wav[44:]


def speech_error(status, message, code=None):
    return Response({"error": {"message": message, "code": code}}, status, headers={"retry-after-ms": "1"})


class SpeechServer(Server):
    @property
    def base_url(self):
        return f"{self.url}/v1"

    def respond(self, request):
        if request.path != "/v1/audio/speech":
            return speech_error(404, "Not found")
        text = request.json()["input"]
        if not 0 < len(text) <= 4096:
            return speech_error(400, "The input must have 1 to 4096 characters.")
        return Response(streamed(hum(min(len(text) * SECONDS_A_CHARACTER, 2))), content_type="audio/wav")
