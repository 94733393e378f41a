"""What to tell the operator about a fault that ends a call."""

from research.llm.endpoint import Endpoint
from research.llm.faults import Fault, Kind
from research.llm.types import ModelError
from research.messages import msg


def advice_for(kind: Kind, **values: str) -> str:
    advice = {
        Kind.KEY: msg("The model server at %(url)s refused access (%(words)s). Check OPENAI_API_KEY.", **values),
        Kind.CREDIT: msg(
            "The account at %(url)s is out of credit (%(words)s). "
            "Add credit or raise its spending limit, or change OPENAI_API_KEY.",
            **values,
        ),
        Kind.DAILY_QUOTA: msg(
            "The daily quota for “%(model)s” at %(url)s is used up (%(words)s). "
            "Try again tomorrow, or choose a paid plan or another model.",
            **values,
        ),
        Kind.MODEL: msg(
            "The server at %(url)s does not offer the model “%(model)s” (%(words)s). Check %(setting)s.", **values
        ),
        Kind.ADDRESS: msg(
            "No model server answers at %(url)s (%(words)s). Check OPENAI_BASE_URL; it usually ends in /v1.", **values
        ),
        Kind.UNREACHABLE: msg(
            "Could not connect to the model server at %(url)s (%(words)s). "
            "Check OPENAI_BASE_URL, the network, and that the server is running.",
            **values,
        ),
        Kind.RATE_LIMIT: msg(
            "The model server at %(url)s is still limiting our rate (%(words)s). "
            "Try again later, or raise RESEARCH_MODEL_TIMEOUT to wait longer.",
            **values,
        ),
        Kind.OUTAGE: msg(
            "The model server at %(url)s keeps failing (%(words)s). Try again later, or check OPENAI_BASE_URL.",
            **values,
        ),
        Kind.OVERFLOW: msg(
            "Even the shortest prompt does not fit the window of “%(model)s” (%(words)s). "
            "Give the model a larger window, and set RESEARCH_CONTEXT_TOKENS to it.",
            **values,
        ),
        Kind.REQUEST: msg(
            "The model server at %(url)s rejected the request (%(words)s). Check %(setting)s and OPENAI_BASE_URL.",
            **values,
        ),
    }
    return advice.get(kind, advice[Kind.REQUEST])


def model_error(fault: Fault, endpoint: Endpoint, model: str = "", setting: str = "RESEARCH_MODEL") -> ModelError:
    address = endpoint.address
    return ModelError(
        advice_for(fault.kind, url=address.url, words=address.quote(fault.words), model=model, setting=setting),
        retryable=is_passing(fault, endpoint),
    )


def is_passing(fault: Fault, endpoint: Endpoint) -> bool:
    """A server that has answered before is probably restarting; one that never has is probably a wrong address."""
    return fault.kind in (Kind.RATE_LIMIT, Kind.OUTAGE) or (fault.kind is Kind.UNREACHABLE and endpoint.has_answered)
