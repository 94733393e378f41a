"""Whatever a workflow returns, its verdicts come from the check."""

import io

from tests.doubles.analyst import plan_of
from tests.doubles.workflows import module

TRUE = "The Marrow Bay tidal station makes 240 megawatts of power at peak."
FALSE = TRUE.replace("240", "999")


def test_markdown_is_cited_by_code_and_checked(run_body, model, web):
    ran = run_body(f"""
        found = next(passage for passage in await research([question]) if "240" in passage.text)
        return (f"# Mine\\n\\n{TRUE} [{{found.id}}]\\n\\n## More\\n\\n{FALSE} [{{found.id}}] Owls hunt at night. [p999]"
                "\\n\\n## Sources\\n\\n- [Mine](https://elsewhere.example/)")
    """)
    assert ran.verdicts == {TRUE: "supported", FALSE: "unsupported", "Owls hunt at night.": "unsupported"}
    assert ran.result["report"]["title"] == "Mine"
    assert "elsewhere" not in ran.result["report"]["markdown"]
    assert [source["url"] for source in ran.result["sources"] if source["number"]] == [web.address("/station")]


def test_an_edited_report_is_checked_afresh(run_body, model, web):
    ran = run_body('return (await standard()).markdown.replace("240", "999")')
    assert ran.verdicts.pop(FALSE) == "unsupported"
    assert set(ran.verdicts.values()) == {"supported", "unsupported"}
    assert ran.result["report"]["key_points"]


def test_text_added_to_a_brief_is_never_supported_without_a_judge(run_body, web):
    ran = run_body("""
        report = await standard()
        report.title = "Renamed"
        report.add_section("Mine", "At peak the Marrow Bay tidal station makes power, 240 megawatts of it.")
        return report
    """)
    assert ran.result["report"]["title"] == "Renamed"
    assert [ran.result["claims"][place]["verdict"] for place in (0, -1)] == ["supported", "unchecked"]


def test_a_brief_gives_the_passage_around_a_quoted_sentence(run_file, tmp_path):
    (tmp_path / "notes.txt").write_text(f"Owls hunt at night in the old barns of the valley. {TRUE}")
    ran = run_file(module("return (await standard()).markdown"), "--docs", "notes.txt")
    assert [citation["quote"][:4] for citation in ran.result["claims"][0]["citations"]] == ["Owls"]


def test_a_report_cannot_be_changed_behind_the_check(run_body, web):
    ran = run_body('report = await standard()\nreport.markdown = "Other."\nreturn report')
    assert "trial.py, line 6: AttributeError" in ran.err


def test_text_without_research_is_labelled_unsourced(run_body):
    (claim,) = run_body(f'return "{TRUE} [p1]"').result["claims"]
    assert (claim["verdict"], claim["reason"], claim["citations"]) == ("unchecked", "No source was consulted.", [])


def test_later_research_and_calculations_can_be_cited(run_body, model, web):
    model.on("code", {"title": "Total", "code": "print('The total is', 240 + 90, 'megawatts.')"})
    ran = run_body("""
        first = await research(["eel survey"])
        later = await research(["Gull Point wind farm"])
        assert later[0].topics == ("Gull Point wind farm",) and later[0].id != first[0].id
        total = await calculate("The total power")
        return f"{later[0].text} [{later[0].id}]\\n\\nThe total is 330 megawatts. [{total[0].id}]"
    """)
    assert list(ran.verdicts.values()) == ["supported", "supported"], ran.err
    assert "240 + 90" in ran.result["report"]["markdown"]


def test_the_plan_is_reviewed_even_if_the_workflow_catches_everything(run_body, model, web, monkeypatch):
    model.on("plan", plan_of("Marrow Bay power"))
    monkeypatch.setattr("sys.stdin", io.StringIO("add Gull Point wind farm\n\n"))
    body = """
        try:
            topics = await plan()
        except Exception:
            topics = ["unreviewed"]
        await research(topics)
        return await write()
    """
    ran = run_body(body, "--review")
    assert [step["title"] for step in ran.result["plan"]] == ["Marrow Bay power", "Gull Point wind farm"]
