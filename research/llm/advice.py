"""What to tell the operator about a fault that ends a call."""

from research.llm.endpoint import Endpoint
from research.llm.faults import Fault, Kind
from research.llm.types import ModelError

ADVICE = {
    Kind.KEY: "The model server at {url} refused access ({words}). Check OPENAI_API_KEY.",
    Kind.CREDIT: "The account at {url} is out of credit ({words}). "
    "Add credit or raise its spending limit, or change OPENAI_API_KEY.",
    Kind.DAILY_QUOTA: "The daily quota for “{model}” at {url} is used up ({words}). "
    "Try again tomorrow, or choose a paid plan or another model.",
    Kind.MODEL: "The server at {url} does not offer the model “{model}” ({words}). Check {setting}.",
    Kind.ADDRESS: "No model server answers at {url} ({words}). Check OPENAI_BASE_URL; it usually ends in /v1.",
    Kind.UNREACHABLE: "Could not connect to the model server at {url} ({words}). "
    "Check OPENAI_BASE_URL, the network, and that the server is running.",
    Kind.RATE_LIMIT: "The model server at {url} is still limiting our rate ({words}). "
    "Try again later, or raise RESEARCH_MODEL_TIMEOUT to wait longer.",
    Kind.OUTAGE: "The model server at {url} keeps failing ({words}). Try again later, or check OPENAI_BASE_URL.",
    Kind.OVERFLOW: "Even the shortest prompt does not fit the window of “{model}” ({words}). "
    "Give the model a larger window, and set RESEARCH_CONTEXT_TOKENS to it.",
    Kind.REQUEST: "The model server at {url} rejected the request ({words}). Check {setting} and OPENAI_BASE_URL.",
}


def model_error(fault: Fault, endpoint: Endpoint, model: str = "", setting: str = "RESEARCH_MODEL") -> ModelError:
    address = endpoint.address
    advice = ADVICE.get(fault.kind, ADVICE[Kind.REQUEST])
    return ModelError(
        advice.format(url=address.url, words=address.quote(fault.words), model=model, setting=setting),
        retryable=is_passing(fault, endpoint),
    )


def is_passing(fault: Fault, endpoint: Endpoint) -> bool:
    """A server that has answered before is probably restarting; one that never has is probably a wrong address."""
    return fault.kind in (Kind.RATE_LIMIT, Kind.OUTAGE) or (fault.kind is Kind.UNREACHABLE and endpoint.has_answered)
