from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class SpeechSettings:
    """With `base_url`, an OpenAI-compatible endpoint speaks. Otherwise Piper does, with voices kept in `folder`."""

    base_url: str = ""
    api_key: str = field(default="", repr=False)
    model: str = ""
    voices: tuple[str, ...] = ()
    folder: Path
    proxy: str = field(default="", repr=False)


@dataclass(frozen=True)
class Audio:
    mp3: bytes
    # The second at which each line of the script starts.
    starts: list[float]


@dataclass(frozen=True)
class Turn:
    """What the first (0) or second (1) host says."""

    host: int
    text: str
