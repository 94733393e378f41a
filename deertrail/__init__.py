"""What workflows and search providers are written with. docs/workflows.md and docs/search.md describe it.

These names are kept from release to release. Everything in `research` and `portal` is private, and may change.
"""

from research.flow.parallel import Failure
from research.llm.types import UnusableReply
from research.search.provider import SearchProvider
from research.search.types import Hit, ImageHit, SearchError, SearchRequest
from research.workflows.agent import agent
from research.workflows.primitives import log, parallel, phase, pipeline, step
from research.workflows.stages import calculate, plan, research, standard, write
from research.workflows.values import Passage, Report

__all__ = [
    "Failure",
    "Hit",
    "ImageHit",
    "Passage",
    "Report",
    "SearchError",
    "SearchProvider",
    "SearchRequest",
    "UnusableReply",
    "agent",
    "calculate",
    "log",
    "parallel",
    "phase",
    "pipeline",
    "plan",
    "research",
    "standard",
    "step",
    "write",
]
