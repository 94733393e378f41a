import pytest

from research.agents.planner.podcast_request import podcast_subject


@pytest.mark.parametrize(
    "question",
    [
        "Give me a good podcast about ancient Rome",
        "I need a podcast on sleep for my commute",
        "I'd like a podcast comparing Rust and Go",
        "I want to make a podcast about cooking",
        "Write something recommending a podcast about Rome",
        "Record a podcast on Zoom",
        "Create a podcast about cooking: what equipment do I need?",
        "What does it cost to plan, record, and produce a podcast?",
        "How do I record a lecture and turn it into a podcast?",
        "如何策划，制作播客？",
        "做播客：要花多少钱",
        "Mach mir einen Vorschlag für einen Podcast über Rom",
        "Créer un podcast sur Spotify",
    ],
)
def test_in_doubt_a_question_is_researched_as_it_was_asked(question):
    assert podcast_subject(question) == ""


@pytest.mark.parametrize(
    "question",
    ["I'd like you to make a podcast on tides", "Tides, and create a podcast", "Tides and turn it into a podcast."],
)
def test_a_plain_order_is_followed(question):
    assert podcast_subject(question) == "Tides"
