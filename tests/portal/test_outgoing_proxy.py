import pytest

from research.config.configuration import Values, parse
from research.search.providers.searxng import Searxng

PROXY = "http://proxy.example.org:3128"


@pytest.mark.parametrize(
    ("no_proxy", "expected"), [("", PROXY), ("other.org, .corp.example", ""), ("orp.example", PROXY)]
)
def test_no_proxy_exempts_the_operators_own_model_and_search(no_proxy, expected):
    endpoints = {"OPENAI_BASE_URL": "http://llm.corp.example/v1", "SEARXNG_URL": "http://search.corp.example"}
    configuration = parse(Values(HTTPS_PROXY=PROXY, NO_PROXY=no_proxy, RESEARCH_SEARCH="searxng", **endpoints))
    assert configuration.model.proxy == Searxng(configuration.search).proxy == expected
