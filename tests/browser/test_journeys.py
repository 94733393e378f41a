"""One module, so that all journeys share one portal."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from tests.doubles.analyst import id_of, plan_of
from tests.doubles.browser import create_first_account
from tests.doubles.pages import QUESTION
from tests.doubles.server import Response

pytestmark = pytest.mark.lengthy

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x id=planted>"


def ask(page, question=QUESTION, *ticked):
    page.get_by_label("What do you want to find out?").fill(question)
    page.get_by_text("Filters and options").click()
    for label in ("Research afresh", *ticked):
        page.get_by_label(label).check()
    page.get_by_role("button", name="Research", exact=True).click()


def shown_events(page):
    return page.locator("#activity li").evaluate_all("lines => lines.map(line => Number(line.dataset.sequence))")


def wait_for_drafts(page):
    """With the summary held back, nothing follows the check of the last section."""
    expect(page.locator("#draft section", has_text="Checked:")).to_have_count(2)


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_ask_watch_reload_cite_share_revoke_and_replay_from_the_admin(visit, hold, analyst, site):
    release = hold("summary")
    page = visit()
    ask(page)
    wait_for_drafts(page)
    expect(page.locator("#plan")).to_contain_text("3 of 3 done")
    expect(page.locator("#draft")).to_contain_text("makes 240 megawatts of power at peak.")
    expect(page.locator("#draft")).not_to_contain_text("[p")
    watched = shown_events(page)
    assert watched == sorted(set(watched))
    expect(page.locator("#activity li", has_text="Read Marrow Bay tidal station")).to_have_count(1)
    page.reload()
    wait_for_drafts(page)
    assert shown_events(page) == watched
    # Someone who is reading the draft is offered the report, and is not taken away from their place.
    page.locator(".draft-text").last.select_text()
    release()
    page.get_by_role("link", name="The report is ready").click()

    chip = page.locator(".claim", has_text="240 megawatts").first.locator(".cite").first
    chip.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(re.compile("Supported.*Marrow Bay tidal station", re.S))
    chip.click()
    expect(page.locator("#pinned mark").first).to_have_text(re.compile("240 megawatts of power at peak.$"))
    page.locator("#pinned").get_by_text("See it in the stored page").first.click()
    expect(page.locator("#passage")).to_contain_text("240 megawatts")
    page.get_by_text("Back to the report").click()
    page.locator("#trail > summary").click()
    expect(page.locator("#activity li").last).to_have_text("Finished")
    assert shown_events(page)[: len(watched)] == watched

    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Create a link").click()
    outsider = visit(page.locator("#permalink").input_value(), signed_in=False)
    outsider.locator(".cite").first.click()
    expect(outsider.locator("#pinned blockquote").first).to_contain_text("Marrow Bay")
    expect(outsider.get_by_text("See it in the stored page")).to_have_count(0)
    page.get_by_role("button", name="Revoke the link").click()
    expect(page.get_by_text("The link no longer works.")).to_be_visible()
    assert outsider.reload().status == 404

    spent = len(analyst.asked), len(site.web.searches), len(site.web.served)
    page.goto("admin/research/query/")
    page.locator("[name=_selected_action]").first.check()
    page.locator("[name=action]").select_option("replay")
    page.locator("[name=index]").click()
    expect(page.locator("#activity li").first).to_have_text("Started")
    assert len(shown_events(page)) < len(watched)
    page.get_by_role("button", name="Skip to the end").click()
    expect(page.locator("#outcome")).to_be_visible()
    expect(page.locator("#outcome")).to_contain_text("240 megawatts")
    assert shown_events(page)[: len(watched)] == watched
    assert (len(analyst.asked), len(site.web.searches), len(site.web.served)) == spent


def test_blocked_sockets_and_a_dropped_connection_show_each_event_once(visit, hold):
    plan, _ = hold("plan"), hold("summary")
    page = visit()
    ask(page)
    expect(page.locator("#activity")).to_contain_text("Started")

    blocked, dropped = visit("about:blank"), visit("about:blank")
    blocked.route_web_socket(re.compile("/ws/"), lambda socket: socket.close(code=1011))
    # With polling out of the way, this page can have its events only from the socket.
    page.route("**/progress/*", lambda route: route.abort())
    for other in (blocked, dropped):
        other.goto(page.url)
    dropped.context.set_offline(True)
    expect(dropped.get_by_text("Reconnecting")).to_be_visible()
    plan()
    wait_for_drafts(page)
    dropped.context.set_offline(False)
    for other in (blocked, dropped):
        wait_for_drafts(other)
        assert shown_events(other) == shown_events(page)
        assert other.locator("#draft").inner_text() == page.locator("#draft").inner_text()
    expect(dropped.get_by_text("Reconnecting")).to_be_hidden()

    blocked.get_by_role("button", name="Cancel").click()
    expect(dropped.get_by_text("The run was cancelled", exact=True)).to_be_visible()


def test_on_a_phone_review_the_plan_cancel_retry_and_tap_a_citation(visit, hold, analyst, site):
    site.web.add("/locked", Response("No", 403), f"Gull Point {MARKUP}", "Gull Point wind farm")
    analyst.on("plan", plan_of("Marrow Bay power", "Dropped step", "Reworded step"))
    release = hold("read")
    page = visit(**PHONE)
    assert fits_the_screen(page)
    ask(page, f"{QUESTION} {'Llanfairpwllgwyngyll' * 3}", "Let me review the plan")
    page.get_by_label("Remove this step").nth(1).tap()
    page.get_by_label("What this step finds out").nth(1).fill("Northfirth Energy")
    expect(page.locator("[name=queries]").nth(1)).to_have_value("Reworded step")
    page.locator("[name=queries]").nth(1).clear()
    page.get_by_text("Add a step").tap()
    page.keyboard.type("Gull Point")
    assert fits_the_screen(page)
    page.get_by_text("Start the research").tap()

    expect(page.locator(".step-title")).to_have_text(["Marrow Bay power", "Northfirth Energy", "Gull Point"])
    expect(page.locator(".step-sources .failed")).to_contain_text("403")
    assert page.locator("#planted").count() == 0
    assert fits_the_screen(page)
    page.get_by_role("button", name="Cancel").tap()
    expect(page.locator(".step-state").first).to_contain_text("Stopped")
    release()
    page.get_by_role("button", name="Retry").tap()

    page.locator(".cite").first.wait_for()
    page.wait_for_load_state()
    page.locator(".cite").first.tap()
    expect(page.locator("#pinned blockquote").first).to_be_in_viewport()
    page.get_by_label("Close", exact=True).tap()
    page.get_by_role("button", name="Contents").tap()
    page.locator("#outline").get_by_text("Sources").tap()
    expect(page.locator("#outline")).to_be_hidden()
    expect(page.locator("#sources h2")).to_be_in_viewport()
    assert fits_the_screen(page)
    assert len(analyst.prompts("plan")) == 1
    page.goto("history/")
    assert fits_the_screen(page)


def test_a_refusal_keeps_the_files_and_the_keyboard_reaches_the_evidence(visit, analyst):
    def cites_all(prompt):
        ids = "".join(f"[{id_of(prompt, f'Ledger {number}')}]" for number in range(5))
        return f"The harbour employs 31 pilots. {ids}"

    analyst.on("summary", cites_all)
    analyst.on("section", cites_all)
    analyst.on("outline", lambda prompt: {"sections": [{"heading": "Staff", "passages": re.findall(r"p\d+", prompt)}]})
    topics = ["tugs and barges", "dredging of channels", "winter storms", "ferry timetables", "customs sheds"]
    files = {
        f"{number}.txt": f"Ledger {number} covers {topic}, as kept by the {topic} office. Harbour pilots: 31.".encode()
        for number, topic in enumerate(topics)
    } | {"photo.bin": bytes(range(256))}
    page = visit()
    page.keyboard.insert_text("x" * 10_001)
    expect(page.locator("#id_question_errors")).to_contain_text("the limit is 10,000")
    page.fill("#id_question", "How many pilots does the harbour employ?")
    page.set_input_files("#id_files", [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])
    page.keyboard.press("Control+Enter")
    expect(page.locator("#id_files_errors")).to_contain_text("photo.bin: The file is not a document")
    page.get_by_label("Remove photo.bin").press("Enter")
    page.get_by_role("button", name="Research", exact=True).dblclick()

    chips = page.locator("#summary .cite:visible")
    expect(chips).to_have_count(2)
    page.locator(".source-cards a").last.focus()
    page.keyboard.press("Tab")
    expect(page.get_by_role("tooltip")).to_contain_text("Attached file")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("#evidence")).to_be_focused()
    expect(page.locator("#pinned figure")).to_have_count(5)
    page.keyboard.press("Escape")
    expect(chips.first).to_be_focused()
    page.get_by_label("Further sources: 3").first.press("Enter")
    expect(chips).to_have_count(5)
    page.goto("history/?q=pilots")
    expect(page.locator(".history > li")).to_have_count(1)

    page.get_by_label("More actions").press("Enter")
    page.get_by_role("link", name="Replay").press("Enter")
    expect(page.locator("#activity")).to_contain_text("Read 0.txt")
    page.get_by_role("button", name="Skip to the end").press("Enter")
    expect(page.locator("#summary")).to_contain_text("31 pilots")


def test_a_draft_is_patched_by_code_points_and_odd_events_do_no_harm(visit, analyst):
    page = visit()
    ask(page, "What is a tidal station?", "Answer without searching")
    expect(page.get_by_role("button", name="Research it properly")).to_be_visible()
    told = [
        {"type": "outline", "title": MARKUP, "sections": [{"id": "1", "heading": "Deer"}]},
        {"type": "draft", "section": "1", "offset": 0, "text": "🦌𠮷 **walks** [p1][p2] and is wrong"},
        {"type": "draft", "section": "1", "offset": 21, "text": f" {MARKUP}. [p1"},
        {"type": "from a later release"},
        {"type": "source", "step": None, "key": "a", "url": "javascript:alert(1)", "title": "Odd", "status": "read"},
        {"type": "calculation", "title": "Herd size", "code": "print(6 * 7)", "output": "42"},
    ]
    events = [{**event, "sequence": n, "timestamp": "2026-01-01T00:00:00Z"} for n, event in enumerate(told, 1)]
    progress = {"sequence": len(events), "events": events, "usage": {"calls": 0}}
    page.route("**/progress/*", lambda route: route.fulfill(json=progress))
    page.goto(f"{page.url}?replay=1")
    page.locator("#workings summary").click()
    expect(page.locator("#workings pre")).to_have_text(["print(6 * 7)", "42"])
    expect(page.locator(".draft-text")).to_have_text(f"🦌𠮷 walks {MARKUP}.")
    expect(page.locator("#planted, .step-sources a[href]")).to_have_count(0)


def test_the_theme_and_the_language_follow_the_system_until_they_are_switched(visit):
    page = visit(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 26, 22)")
    page.get_by_label("Switch between light and dark").click()
    page.goto("history/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(248, 245, 237)")
    page.get_by_label("Language", exact=True).click()
    page.get_by_role("button", name="简体中文").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    expect(page.get_by_role("heading", level=1)).to_have_text("历史")
    expect(page).to_have_url(re.compile("/research/history/$"))


def test_a_colleague_watches_live_is_cut_off_on_removal_and_comments(visit, hold):
    def invite():
        owner.get_by_label("Username or e-mail address").fill("colleague@example.org")
        owner.get_by_role("button", name="Invite").click()
        expect(owner.locator("#members")).to_contain_text("colleague Reader")

    plan, summary = hold("plan"), hold("summary")
    owner, colleague = visit(), visit("about:blank", signed_in=False, **PHONE)
    create_first_account(colleague, "accounts/signup/", "colleague")
    ask(owner)
    owner.get_by_role("button", name="Colleagues").click()
    invite()

    colleague.goto("history/shared/")
    # With polling out of the way, only the socket can bring the run.
    colleague.route("**/progress/*", lambda route: route.abort())
    with colleague.expect_websocket() as opened:
        colleague.get_by_role("link", name=QUESTION).tap()
    plan()
    wait_for_drafts(colleague)
    expect(colleague.get_by_role("button", name="Cancel")).to_have_count(0)
    assert not opened.value.is_closed()
    owner.get_by_label("Remove colleague").click()
    if not opened.value.is_closed():
        opened.value.wait_for_event("close")
    colleague.unroute("**/progress/*")
    expect(colleague.get_by_text("no longer shared with you")).to_be_visible()
    expect(colleague.locator("#status")).to_have_text("No longer available")

    invite()
    summary()
    colleague.reload()
    colleague.get_by_label("Comment on “Summary”").tap()
    colleague.keyboard.insert_text(f"Is this still so? {MARKUP}")
    colleague.get_by_role("button", name="Add the comment").tap()
    expect(colleague.locator("#comments-summary")).to_contain_text(MARKUP)
    assert fits_the_screen(colleague)
    owner.reload()
    owner.get_by_role("button", name="Delete this comment").click()
    owner.get_by_role("button", name="Delete", exact=True).click()
    expect(owner.locator(".comments")).to_have_count(0)


def test_edit_a_sentence_restore_it_and_seek_in_a_podcast(visit, hold):
    page = visit()
    ask(page, QUESTION, "Add a podcast")
    page.locator("[data-start]").nth(2).click()
    audio, script = page.locator("audio").bounding_box(), page.locator(".script").bounding_box()
    assert script["x"] >= audio["x"] + audio["width"]
    expect(page.locator(".script li[aria-current]")).to_have_count(1)
    page.wait_for_function("() => document.querySelector('audio').played.length")
    start = float(page.locator("[data-start]").nth(2).get_attribute("data-start"))
    assert start > 0.5
    assert abs(page.evaluate("document.querySelector('audio').played.start(0)") - start) < 0.1

    page.get_by_role("link", name="Edit").click()
    page.locator(".claim", has_text="240 megawatts").first.get_by_label("Change or delete").press("Enter")
    text = page.get_by_role("textbox", name="Change the sentence")
    expect(text).to_have_value(re.compile("240 megawatts"))
    text.fill("…")
    text.press("Control+Enter")
    expect(page.locator("#sentence")).to_contain_text("The text is empty")
    judge = hold("judge")
    text.fill("At its best the Marrow Bay station gives 240 megawatts.")
    text.press("Control+Enter")
    expect(page.locator("#change-status")).to_contain_text("Checking the changed text")
    judge()
    expect(page.locator(".claim-edited.claim-supported")).to_contain_text(re.compile("At its best.*edited"))
    expect(page.locator("#podcast")).to_contain_text("made from another version")

    page.fill("#id_question", "Half a question")
    page.get_by_role("button", name="Version 2").click()
    page.get_by_label("Restore version 1").click()
    expect(page.locator("#editing")).to_contain_text("Version 1")
    expect(page.locator(".claim-edited")).to_have_count(0)
    expect(page.locator("#id_question")).to_have_value("Half a question")
    hold("plan")
    page.press("#id_question", "Control+Enter")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Half a question")


def test_an_expired_sign_in_loses_nothing_and_the_date_is_the_browsers(visit, analyst):
    def sign_in(page):
        page.fill("[name=login]", "owner")
        page.fill("[name=password]", "a long walk in the woods")
        page.press("[name=password]", "Enter")

    # Whatever the hour, one of these two is not on Greenwich's date.
    zone = "Pacific/Kiritimati" if datetime.now(UTC).hour >= 11 else "Etc/GMT+12"
    page = visit(timezone_id=zone)
    page.context.clear_cookies()
    ask(page, QUESTION, "Let me review the plan")
    sign_in(page)
    expect(page.get_by_label("What do you want to find out?")).to_have_value(QUESTION)
    page.get_by_role("button", name="Research", exact=True).click()
    expect(page.get_by_role("heading", name="Review the plan")).to_be_visible()
    assert f"Today is {datetime.now(ZoneInfo(zone)).date()}" in analyst.prompts("plan")[0]

    page.get_by_role("button", name="Colleagues").click()
    page.context.clear_cookies(name="sessionid")
    name = page.locator("dialog[open]").get_by_role("textbox")
    name.fill("nobody")
    name.press("Enter")
    with page.context.expect_page() as tab:
        page.locator("dialog[open]").get_by_role("link", name="Sign in again").click()
    sign_in(tab.value)
    expect(page.locator("#main > [data-signed-out]")).to_have_count(0)
    expect(tab.value.get_by_role("heading")).to_have_text("You are signed in again")
    name.press("Enter")
    expect(page.locator("dialog[open] .errorlist")).to_contain_text("nobody")


def test_from_a_folder_to_a_workbook(visit, hold, tmp_path):
    for number in (9, 10):
        (tmp_path / f"{number}.txt").write_text(f"The rent is {number}00 euros. Flat {MARKUP} has pets.")
    release, page = hold("judge"), visit()
    page.set_input_files("#folder", tmp_path)
    page.get_by_role("button", name="Grid").click()
    page.keyboard.type("Rent\nPets")
    page.get_by_label("Kind of answer").first.select_option("number")
    expect(page.locator("#estimate")).to_contain_text("A grid of 2 by 2")
    page.get_by_label("The column’s question").last.press("Control+Enter")
    expect(page.locator("#live-grid .filled")).to_have_count(2)
    release()

    page.get_by_role("button", name="Rent").click()
    for key in ("ArrowDown", "Enter", "r", "ArrowDown", "c"):
        page.keyboard.press(key)
    expect(page.locator("#evidence mark")).to_have_text("The rent is 1000 euros.")
    page.get_by_role("textbox", name="Correct the cell").fill("=1+1")
    page.keyboard.press("Control+Enter")
    expect(page.locator("td.opened .claim-edited")).to_contain_text("=1+1")
    expect(page.locator(".claim-reviewed")).to_contain_text("900 euros")
    expect(page.locator("#planted")).to_have_count(0)
    page.get_by_label("Search the grid").fill("900")
    expect(page.locator(".grid tbody tr:visible")).to_have_count(1)
    with page.expect_download() as download:
        page.locator("#grid-tools").get_by_role("link", name="Workbook").click()
    with download.value.path().open("rb") as file:
        assert CalamineWorkbook.from_filelike(file).get_sheet_by_index(0).to_python()[1][1] == "=1+1"


def test_on_a_phone_ask_about_a_sentence_add_the_answer_and_see_a_comment_arrive(visit, analyst):
    page = visit(**PHONE)
    ask(page)
    page.locator("#article .claim").first.select_text()
    page.get_by_role("button", name="Ask about this").click()
    page.get_by_label("Your question").fill(f"{MARKUP} And how many turbines?")
    page.keyboard.press("Enter")
    page.locator(".turn .cite").click()
    expect(page.locator(".turn-evidence")).to_contain_text("has 24 turbines")
    assert "asks about them: " in analyst.prompts("chat")[0]
    assert fits_the_screen(page)
    page.get_by_role("button", name="Add to the report").click()
    expect(page.locator("#article h2").last).to_contain_text(MARKUP)

    other = visit(page.url)
    other.locator("[data-opens=comment]").first.click()
    other.fill("#comment-text", "Still so?")
    other.get_by_role("button", name="Add the comment").click()
    expect(page.locator(".comments")).to_contain_text("Still so?")
