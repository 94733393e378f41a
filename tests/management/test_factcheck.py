from pathlib import Path


def test_a_file_is_checked_and_one_without_sources_is_a_wrong_call(command, web):
    Path("cited.md").write_text(f"The station [opened in 1989]({web.url}/station).")
    Path("bare.md").write_text("The station opened in 1989.")

    cited, bare = command("factcheck", "cited.md", "--json"), command("factcheck", "bare.md")

    assert (cited.status, [claim["verdict"] for claim in cited.json["claims"]]) == (0, ["unsupported"])
    assert (bare.status, bare.out) == (2, "")
    assert "It needs links" in bare.err
