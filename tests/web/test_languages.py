"""The Chinese catalogue is complete and compiled, and pages use it. CONTRIBUTING.md says how to update it."""

import asyncio
import gettext
import os
import re
import shutil
import subprocess
from datetime import date
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from django.utils import translation
from lxml import html

from research import models
from research.evidence.scoring import score_source
from research.evidence.sources import Source
from research.publishing.speech.speaking import speak
from research.publishing.speech.types import SpeechSettings
from research.reading.files import read_file
from research.reading.types import Content, Unreadable
from research.report.phrases import phrase
from research.report.report import Line, Script, Sentence
from research.runs.results import result_of
from research.templatetags.wording import worded
from tests.doubles.files import make_pdf
from tests.doubles.speech import SpeechServer
from tests.doubles.stored import store_report

CATALOGUE = Path("zh_Hans/LC_MESSAGES/django.po")
PO = settings.LOCALE_PATHS[0] / CATALOGUE
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf]|\{\w+\}|<[^>]+>")


def messages_in(path):
    with path.open("rb") as file:
        return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}


def run_gettext(*command):
    if not shutil.which(command[0]):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install gettext (on Debian: apt install gettext).")
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_compiled_catalogue_is_current(tmp_path):
    run_gettext("msgfmt", "--check-format", "--output-file", tmp_path / "fresh.mo", PO)
    assert messages_in(PO.with_suffix(".mo")) == messages_in(tmp_path / "fresh.mo")


def test_every_marked_string_is_translated(tmp_path, monkeypatch, settings):
    run_gettext("xgettext", "--version")
    for folder in ("portal", "research", "templates"):
        shutil.copytree(
            settings.ASSETS_DIR / folder, tmp_path / folder, ignore=shutil.ignore_patterns("locale", "__pycache__")
        )
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    call_command("makemessages", locale=["zh_Hans"], verbosity=0)
    run_gettext("msgcmp", "--no-fuzzy-matching", PO, tmp_path / "locale" / CATALOGUE)


def test_translations_keep_their_placeholders_and_tags():
    # A singular may lack the plural's number, so msgfmt checks those.
    singles = {key: text for key, text in messages_in(PO.with_suffix(".mo")).items() if isinstance(key, str)}
    assert singles
    assert [
        key for key in singles if sorted(PLACEHOLDER.findall(key)) != sorted(PLACEHOLDER.findall(singles[key]))
    ] == []


def test_pages_follow_the_browsers_language_and_the_report_keeps_its_own(admin_client, admin_user, configure):
    configure(OPENAI_BASE_URL="http://127.0.0.1:9/v1", RESEARCH_MODEL="local")

    def page(route, *arguments):
        return html.fromstring(
            admin_client.get(reverse(route, args=arguments), headers={"accept-language": "zh-CN"}).text
        )

    assert page("ask").find(".//h1").text_content() == "你想了解什么？"
    assert "最多 1,000,000 token" in page("ask").text_content()
    assert "风险与待解问题" in page("templates").text_content()
    assert page("admin:research_call_changelist").findtext(".//h1") == "调用"
    report = page("query", store_report(admin_user).pk)
    assert report.get_element_by_id("sources").findtext("h2") == "来源"
    assert report.get_element_by_id("summary").findtext("h2") == "Summary"
    chinese = store_report(admin_user, language="zh")
    models.Podcast.objects.create(query=chinese, title="潮汐", lines=[{"speaker": "Host 2", "content": "你好。"}])
    assert page("query", chinese.pk).find_class("script")[0].findtext(".//bdi") == "主持人 2"


def test_refused_files_and_the_built_in_workflows_are_in_chinese(admin_client):
    sent = {"question": "为什么？", "depth": "quick", "files": [SimpleUploadedFile("甲.txt", b"")]}
    page = html.fromstring(admin_client.post(reverse("ask"), sent, headers={"accept-language": "zh-CN"}).text)
    refusal, workflows = page.get_element_by_id("id_files_errors"), page.find_class("workflow")
    assert "甲.txt" in refusal.text_content()
    assert len(workflows) >= 2
    assert [word for part in (refusal, *workflows) for word in re.findall("[a-z]{4,}", part.text_content())] == []


async def test_what_a_worker_stores_is_shown_in_chinese(tmp_path):
    progress = []
    with SpeechServer() as server:
        script = Script(title="A talk", lines=[Line(speaker="Host 1", content="Hello.")])
        await speak(script, "en", SpeechSettings(base_url=server.base_url, folder=tmp_path), progress.append)
    content = Content(title="Tides", text="The price of tidal power fell.", published=date(2001, 2, 3))
    source = Source(key="a", kind="page", url="https://example.gov/", title="Tides", status="read", content=content)
    _, reasons = score_source(source, "The price of tidal power", "en", date(2026, 1, 1))
    with translation.override("zh-hans"):
        assert worded(progress[-1]) == "已录制 1 句，共 1 句"
        assert worded(reasons) == ["包含问题的全部关键词", "发布于 2001-02-03，对时效性强的话题而言偏旧", "政府网站"]
        assert worded("100% unknown") == "100% unknown"


def test_a_verdicts_reason_is_in_the_reports_language_and_beside_it_in_the_readers():
    reason = phrase("de", "reason_figure", figure="5%")
    stored = Sentence(text="Es sind 5%.", reason=reason).model_dump(mode="json", round_trip=True)
    loaded = Sentence.model_validate(stored).reason
    assert loaded == reason
    assert reason.startswith("Die Zahl")
    with translation.override("zh-hans"):
        assert worded(loaded) == "所引原文中没有数字 5%。"


def test_a_parsers_error_is_stored_once_and_read_in_either_language(admin_client, admin_user):
    with pytest.raises(Unreadable) as locked:
        asyncio.run(read_file("a.pdf", make_pdf(["x"], locked=True)))
    query = models.Query.objects.create(owner=admin_user, question="Why?", status="failed", error=str(locked.value))
    query.refresh_from_db()
    for language, words in (("zh-CN", "设有密码"), ("en", "locked with a password")):
        assert words in admin_client.get(reverse("query", args=[query.pk]), headers={"accept-language": language}).text
    with translation.override("zh-hans"):
        assert "locked with a password" in result_of(query)["error"]
