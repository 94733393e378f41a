import asyncio
import os
from pathlib import Path

import psutil
import pytest

from research.errors import ResearchError
from research.publishing.speech import local, voices
from research.publishing.speech.speaking import speak
from research.publishing.speech.types import SpeechSettings
from research.report.report import Line, Script
from tests.doubles.server import Response, Server
from tests.doubles.speech import SpeechServer, hum, speech_error

FRAME_SECONDS = 576 / 22_050
# Stands in for the piper package, whose voices are 60 MB each.
PIPER = """
import time, types
SynthesisConfig = dict
class PiperVoice:
    config = types.SimpleNamespace(sample_rate=16000, length_scale=1)
    load = classmethod(lambda cls, model: cls())
    def synthesize(self, text, config):
        print("a library's chatter")
        if text == "crash":
            raise RuntimeError("the model is broken")
        time.sleep(60 * (text == "hang"))
        yield types.SimpleNamespace(audio_int16_bytes=b"\\0\\x10" * 16000)
"""


def script(*texts):
    return Script(title="T", lines=[Line(speaker=f"Host {i % 2 + 1}", content=text) for i, text in enumerate(texts)])


def frames(mp3):
    """Where each frame starts, in seconds. Fails unless all are MPEG-2 layer III, 64 kbit/s, 22,050 Hz and mono."""
    starts, offset = [], 0
    while offset < len(mp3):
        header = mp3[offset : offset + 4]
        assert (header[:2], header[2] & 0xFC, header[3] >> 6) == (b"\xff\xf3", 0x80, 3)
        starts.append(len(starts) * FRAME_SECONDS)
        offset += 208 + (header[2] >> 1 & 1)
    return starts


async def from_endpoint(server, *texts, **settings):
    settings = SpeechSettings(base_url=f"{server.url}/v1", folder=Path("unused"), **settings)
    return await speak(script(*texts), "en", settings, lambda message: None)


async def test_an_endpoint_speaks_each_host_in_a_voice_of_its_own():
    with SpeechServer() as server:
        audio = await from_endpoint(server, "a" * 100, "b" * 50, "…", "c" * 20, voices=("x", "y"), api_key="key")
    assert {request.json()["input"][0]: request.json()["voice"] for request in server.requests} == {
        "a": "x",
        "b": "y",
        "c": "y",
    }
    assert server.requests[0].headers["authorization"] == "Bearer key"
    assert audio.starts == pytest.approx([0, 1.35, 2.2, 2.2], abs=0.1)
    assert frames(audio.mp3)[-1] == pytest.approx(2.75, abs=0.15)


async def test_a_long_line_is_sent_in_parts_and_the_models_key_is_not_sent(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with SpeechServer() as server:
        await from_endpoint(server, "长" * 5000)
    assert [len(request.json()["input"]) for request in server.requests] == [4096, 904]
    assert "secret" not in str(server.requests[0].headers)


async def test_clips_of_other_rates_and_channels_make_one_stream_after_a_passing_failure():
    replies = [speech_error(503, "busy"), Response(hum(1, 16_000)), Response(hum(1, 44_100, channels=2))]
    with Server(lambda request: replies.pop(0)) as server:
        audio = await from_endpoint(server, "one", "two")
    assert frames(audio.mp3)[-1] == pytest.approx(2.7, abs=0.15)


@pytest.mark.parametrize(
    ("reply", "cause", "retryable"),
    [
        (speech_error(401, "Bad key sk-1"), "rejected the key", False),
        (
            speech_error(404, "No such model for sk-1"),
            "No such model.*SPEECH_MODEL .tts-1. and SPEECH_VOICES .nova",
            False,
        ),
        (speech_error(429, "No credit", "insufficient_quota"), "No credit", False),
        (speech_error(500, "Down"), "HTTP 500", True),
        (Response("<html><h1>Bad gateway</h1></html>", 502, headers={"retry-after-ms": "1"}), "502 a web page", True),
        (Response("<html>Sign in</html>"), "not 16-bit WAV", False),
        (Response(b""), "not 16-bit WAV", False),
        (Response(hum(0.1, volume=0)), "silence", False),
    ],
)
async def test_a_failing_endpoint_is_an_error_and_never_a_file(reply, cause, retryable):
    with Server(lambda request: reply) as server, pytest.raises(ResearchError, match=cause) as caught:
        await from_endpoint(server, "one", "two", api_key="sk-1")
    assert caught.value.retryable == retryable
    assert "sk-1" not in str(caught.value)


async def test_a_script_without_words_is_refused(tmp_path):
    with pytest.raises(ResearchError, match="no words"):
        await speak(script("", "…"), "en", SpeechSettings(folder=tmp_path), print)


@pytest.fixture
def hub(monkeypatch):
    with Server(lambda request: Response(b"voice")) as server:
        monkeypatch.setattr(voices, "REPOSITORY", server.url)
        yield server


@pytest.fixture
def settings(tmp_path, monkeypatch, hub):
    (tmp_path / "piper.py").write_text(PIPER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return SpeechSettings(folder=tmp_path / "voices")


async def test_voices_are_downloaded_once_with_progress(settings, hub):
    hub.respond = lambda request: Response(bytes(11_000_000 if request.path.endswith("john-medium.onnx") else 9))
    progress = []
    for _ in range(2):
        audio = await speak(script("one", "two"), "en-GB", settings, progress.append)
    assert len(hub.requests) == len(list(settings.folder.iterdir())) == 4
    assert hub.requests[-1].path == "/resolve/main/en/en_US/john/medium/en_US-john-medium.onnx"
    assert progress[:2] == ["Downloading the voice en_US-john-medium: 10 of 11 MB", "Recorded line 1 of 2"]
    assert frames(audio.mp3)[-1] == pytest.approx(2.7, abs=0.15)


async def test_where_a_language_has_one_voice_the_second_host_is_lower(settings):
    audio = await speak(script("一", "二", "三"), "zh", settings, print)
    assert (audio.starts[2] - audio.starts[1]) - audio.starts[1] == pytest.approx(1 / 0.86 - 1, abs=0.05)


async def test_a_broken_download_leaves_nothing_and_says_where_to_put_the_voice(settings, hub):
    def half():
        yield b"half"
        raise ConnectionError

    hub.respond = lambda request: Response(half())
    with pytest.raises(ResearchError, match=r"save en_US-ljspeech-medium\.onnx .* in .*voices"):
        await speak(script("one"), "en", settings, print)
    assert list(settings.folder.iterdir()) == []


async def test_without_piper_or_a_voice_the_error_says_what_to_install(settings, monkeypatch):
    with pytest.raises(ResearchError, match="No Piper voice is set up for the language 'ja'"):
        await speak(script("一"), "ja", settings, print)
    with pytest.raises(ResearchError, match="not the name of a Piper voice"):
        await speak(script("one"), "en", SpeechSettings(folder=settings.folder, voices=("../alloy",)), print)
    monkeypatch.setattr(local, "find_spec", lambda name: None)
    with pytest.raises(ResearchError, match="make run EXTRAS=speech"):
        await speak(script("one"), "en", settings, print)


def test_the_operators_voices_apply_to_their_language_only(tmp_path):
    settings = SpeechSettings(folder=tmp_path, voices=("nl_BE-rdh-medium", "en_GB-cori-high"))
    assert voices.voices_for("nl", settings) == ("nl_BE-rdh-medium",)
    assert voices.voices_for("de", settings) == voices.VOICES["de"]


async def test_a_crash_names_its_cause(settings):
    with pytest.raises(ResearchError, match="the model is broken"):
        await speak(script("one", "crash"), "en", settings, print)


async def test_cancelling_stops_piper(settings):
    recorded = asyncio.Event()
    task = asyncio.create_task(speak(script("one", "hang"), "en", settings, lambda message: recorded.set()))
    await asyncio.wait_for(recorded.wait(), 30)
    children = psutil.Process().children()
    (piper,) = [child for child in children if child.status() != "zombie" and "piper_process" in str(child.cmdline())]
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert not piper.is_running()


@pytest.mark.skipif("TEST_PIPER_VOICES" not in os.environ, reason="Set TEST_PIPER_VOICES to a folder for real voices.")
async def test_real_piper_speaks():
    settings = SpeechSettings(folder=Path(os.environ["TEST_PIPER_VOICES"]))
    audio = await speak(script("Welcome to the show.", "Thank you for having me."), "en", settings, print)
    assert 1 < audio.starts[1] < frames(audio.mp3)[-1] - 1 < 6


async def test_the_end_of_openais_speech_models_is_explained():
    with Server(lambda request: speech_error(404, "The model `tts-1` does not exist")) as proxy:
        settings = SpeechSettings(base_url="http://api.openai.com/v1", proxy=proxy.url, folder=Path("unused"))
        with pytest.raises(ResearchError, match=r"end on 2027-01-06.*Piper"):
            await speak(script("one"), "en", settings, lambda message: None)
