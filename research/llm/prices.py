"""What is published about hosted models, from the list that ships with genai-prices."""

import time
from functools import lru_cache

from genai_prices import Usage, calc_price
from genai_prices.data_snapshot import get_snapshot

from research.llm.types import OPENAI_URL, ModelSettings

# Prompts that differ by less than so many tokens share their rates.
STEP = 1000
USUAL_PROMPT = 10_000


def cost_of(
    model: str,
    base_url: str,
    prompt_tokens: int,
    completion_tokens: int,
    cached_tokens: int = 0,
    *,
    hosted: bool = False,
) -> float | None:
    """Dollars at list price, or None if this server's price for the model is not known.

    An unknown server that is hosted is taken for a gateway to the model's maker, so that cost ceilings hold there.
    """
    gateway = hosted and base_url and not provider_of(base_url)
    usage = Usage(
        input_tokens=prompt_tokens, output_tokens=completion_tokens, cache_read_tokens=min(cached_tokens, prompt_tokens)
    )
    try:
        price = calc_price(usage, model, provider_api_url=None if gateway else base_url or OPENAI_URL)
    except LookupError:
        return None
    # Some models are listed with no prices at all, which adds up to zero.
    return float(price.total_price) if price.model_price.input_mtok is not None else None


def prompt_price(model: str, settings: ModelSettings) -> float:
    """Of one token in a prompt of the usual length, and 0 where it is unknown. Estimates and runs must agree on it."""
    return (cost_of(model, settings.base_url, USUAL_PROMPT, 0, hosted=not settings.local) or 0) / USUAL_PROMPT


def rates_of(model: str, base_url: str, prompt_tokens: int, *, hosted: bool) -> tuple[float, float]:
    """Dollars for a token read and for one written, or zeros. They may rise with the prompt, and change by the hour."""
    return rates_at(model, base_url, (prompt_tokens // STEP + 1) * STEP, hosted, int(time.time() // 60))


@lru_cache(maxsize=256)
def rates_at(model: str, base_url: str, tokens: int, hosted: bool, minute: int) -> tuple[float, float]:
    reading, both = (cost_of(model, base_url, tokens, written, hosted=hosted) or 0 for written in (0, STEP))
    return reading / tokens, (both - reading) / STEP


@lru_cache(maxsize=64)
def provider_of(base_url: str) -> str:
    """A name such as "openai" or "azure"; empty for a server that is not a known service."""
    try:
        return get_snapshot().find_provider(None, None, base_url).id
    except LookupError:
        return ""


def published_window(model: str, base_url: str) -> int | None:
    try:
        return get_snapshot().find_provider_model(model, None, None, base_url)[1].context_window
    except LookupError:
        return None
